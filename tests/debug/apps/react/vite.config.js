import plugin from '@vitejs/plugin-react';

export default {
  plugins: [plugin()],
  cacheDir: 'node_modules/.vite',
  server: { proxy: { '/api': process.env.API_URL } },
};
