import plugin from '@vitejs/plugin-react';

const { REACT_HOME } = process.env;

export default {
  resolve: {
    alias: REACT_HOME && [{ find: /^react(?=$|\/|-dom)/, replacement: `${REACT_HOME}/react` }],
  },
  plugins: [plugin()],
  cacheDir: 'node_modules/.vite',
  server: { proxy: { '/api': process.env.API_URL } },
};
