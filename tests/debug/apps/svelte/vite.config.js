import { svelte as plugin } from '@sveltejs/vite-plugin-svelte';

export default {
  plugins: [plugin()],
  cacheDir: 'node_modules/.vite',
  server: { proxy: { '/api': process.env.API_URL } },
};
