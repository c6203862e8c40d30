import path from 'node:path';

export default {
  turbopack: { root: path.resolve('../..') },
  allowedDevOrigins: ['127.0.0.1'],
  rewrites: async () => [{ source: '/api/:path', destination: `${process.env.API_URL}/api/:path` }],
};
