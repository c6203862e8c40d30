// What is timed. Each row gives the calls that an agent needs with each tool to get the same thing
// done and see its outcome: `ours`, `ab` (agent-browser) and `pw` (Playwright's CLI). Calls are
// separated by `;`. `{n}` is the round's number, `{page}` the page's address and `{folder}` the working
// directory. `shows` must be in the output; `before` and `after` are not timed.

const FULL = 'snapshot --full --max-chars 0';
const DELTA = 'snapshot --delta';

const fullSnapshot = (page, shows) => ({
  name: `full snapshot, ${page}`,
  page,
  shows,
  ours: FULL,
  ab: 'snapshot',
  pw: 'snapshot',
});

/** An action that every tool spells alike. */
const action = (name, words, more) => ({
  name,
  page: 'form',
  ours: words,
  ab: `${words}; ${DELTA}`,
  ...more,
});

const TEN_STEPS = ['fill #name A{n}', 'click #add', 'fill #name B{n}', 'click #add', 'click #gift']
  .flatMap(step => [step, step.replace('{n}', '{n}x')])
  .sort();

/** Other verbs, and each step on another element than the last. */
const MIXED_STEPS = `fill #name A{n}; check #gift; select-option #size Large; click #add; hover #card;
  fill #name B{n}; press Tab; uncheck #gift; select-option #size Small; click #add`.split(/;\s+/);

const batch = (name, steps) => ({
  name,
  page: 'form',
  shows: 'Added',
  ours: `batch ${steps.map(step => `'${step.replace(' #', ' css=#')}'`).join(' ')}`,
  ab: `${steps.join('; ').replaceAll('select-option', 'select')}; snapshot`,
});

export const HEADLINE = [
  { name: 'title', page: 'medium', shows: 'getopt', ours: 'title', ab: 'get title', pw: 'eval document.title' },
  fullSnapshot('small', 'It works'),
  fullSnapshot('medium', 'GetoptError'),
  fullSnapshot('large', 'frozenset'),
  { ...fullSnapshot('huge', 'Glossary'), pw: undefined, rounds: 3 },
  ...['rows20k', 'rows200k'].map(page => ({ name: `full snapshot, ${page}`, page, shows: 'Order 4999', rounds: 3, ours: FULL })),
  action('click and see', 'click #add', { shows: 'Added', pw: 'click #add; snapshot' }),
  action('fill and see', 'fill #name Ada{n}', { shows: 'Ada', pw: 'fill #name Ada{n}; snapshot' }),
  action('click and see, large', 'click #add', { page: 'largeForm', shows: 'Added', rounds: 5 }),
  { name: 'screenshot', page: 'medium', ours: 'screenshot s.png', ab: 'screenshot s.png', pw: 'screenshot' },
  { name: 'open and see', page: 'medium', shows: 'getopt', ours: 'open {page}?{n}', ab: 'open {page}?{n}; snapshot', pw: 'goto {page}?{n}; snapshot' },
  { name: 'open and see, large', page: 'large', shows: 'Built-in', rounds: 5, ours: 'open {page}?{n}', ab: 'open {page}?{n}; snapshot' },
  { name: 'cold open and see', page: 'medium', shows: 'getopt', rounds: 7, standalone: true, before: { ours: 'stop', ab: 'close' }, ours: 'open {page}', ab: 'open {page}; snapshot' },
  batch('ten steps', TEN_STEPS),
  batch('ten steps, mixed', MIXED_STEPS),
  {
    name: 'whole task',
    page: 'signUp',
    shows: 'Renamed to Owls',
    ours: `open {page}?{n}; fill -f Name=Ada -f Email=ada -f Password=sample --submit;
      fill Email ada@example.com --submit; click Account; click 'Rename team'; fill #team Owls; click Save`,
    ab: `open {page}?{n}; snapshot -i; fill #name Ada; fill #email ada; fill #password sample; click #create;
      ${DELTA}; fill #email ada@example.com; click #create; wait --text Welcome; ${DELTA}; click #account;
      ${DELTA}; click #rename; ${DELTA}; fill #team Owls; click #save; ${DELTA}`,
  },
];

const look = (ours, ab = ours, more) => ({ name: ours, page: 'form', ours, ab: ab ?? undefined, ...more });
const undone = (ours, ab = ours) => ({ before: { ours, ab } });

export const EVERY_COMMAND = [
  look('url', 'get url'),
  look('tabs', 'tab'),
  look('snapshot'),
  look('snapshot -i'),
  look('snapshot --diff', DELTA),
  look('find GetoptError', null),
  look('read'),
  { name: 'read, large', page: 'large', rounds: 5, ours: 'read --max-chars 0', ab: 'read' },
  look('links', null),
  look('get text h1'),
  look('is visible #add'),
  look('inspect', null),
  look('eval 1+1'),
  look('wait #add'),
  look('screenshot s.png --full-page', 'screenshot s.png --full'),
  look('screenshot s.png --annotate'),
  look('console'),
  look('errors'),
  look('network', 'network requests'),
  look('verify', null),
  look('mock /api/{n} --status 500', 'network route /api/{n} --abort', { after: { ours: 'mock clear', ab: 'network unroute' } }),
  action('dblclick', 'dblclick #add'),
  action('rightclick', 'rightclick #add', { ab: undefined }),
  action('hover', 'hover #add', undone('hover #name')),
  action('focus', 'focus #add', undone('focus #name')),
  action('check', 'check #gift', undone('uncheck #gift')),
  action('type', 'type #name abcdefghij', undone('fill #name x')),
  action('press', 'press a', undone('fill #name x')),
  action('select-option', 'select-option #size Large', { ab: `select #size Large; ${DELTA}`, ...undone('select-option #size Small', 'select #size Small') }),
  action('select-text', 'select-text h1 parser', { ab: undefined }),
  action('submit', 'submit #order', { ab: undefined }),
  action('scroll', 'scroll down 300', undone('scroll up 300')),
  action('upload', 'upload #file sample.txt', { ab: `upload #file {folder}/sample.txt; ${DELTA}` }),
  action('drag', 'drag #card #bin'),
  look('resize 900 700', 'set viewport 900 700', undone('resize 1280 720', 'set viewport 1280 720')),
  look('emulate iphone-14', "set device 'iPhone 14'", { after: { ours: 'emulate off', ab: 'set viewport 1280 720' } }),
  look('reload', 'reload; snapshot'),
  look('back', 'back; snapshot', undone('open {page}?{n}')),
  look('lock; unlock', null),
  look('profile start; profile stop p.json', 'profiler start; profiler stop p.json', { rounds: 3 }),
  look('trace start; trace stop t.json', undefined, { standalone: true, rounds: 3 }),
  look('cookies', undefined, { standalone: true }),
  look('pdf p.pdf', undefined, { standalone: true, rounds: 5 }),
  look('session save', 'state save state.json', { standalone: true }),
  { name: 'site flow, a fill and a click', page: 'form', shows: 'Added', ours: 'site shop.agent.json order Ada{n}', ab: `fill #name Ada{n}; click #add; ${DELTA}` },
  { name: 'run, two clicks', page: 'form', shows: 'needs_verification', ours: "run 'Add two'" },
  { name: 'source, React on Vite', page: 'react', shows: 'App.jsx', ours: 'source Save' },
  { name: 'verify, React on Vite', page: 'react', ours: 'verify {page}' },
  look('probe', null),
  look('whoami', null),
  look('windows', null),
].map(work => ({ rounds: 5, ...work }));
