// A webpack loader that takes its time over a file which asks for that.

module.exports = function (source) {
  const done = this.async();
  setTimeout(() => done(null, source), source.includes('Built slowly') ? 3500 : 0);
};
