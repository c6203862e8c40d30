import path from 'node:path';

export default {
  turbopack: { root: path.resolve('../..') },
  webpack(config) {
    config.module.rules.push({ test: /page\.jsx$/, enforce: 'pre', use: path.resolve('slow.cjs') });
    return config;
  },
  allowedDevOrigins: ['127.0.0.1'],
  rewrites: async () => [{ source: '/api/:path', destination: `${process.env.API_URL}/api/:path` }],
};
