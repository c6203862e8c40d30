import plugin from '@vitejs/plugin-vue';

export default {
  plugins: [plugin()],
  cacheDir: 'node_modules/.vite',
  server: { proxy: { '/api': process.env.API_URL } },
};
