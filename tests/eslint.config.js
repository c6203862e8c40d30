import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target', '.cache', '**/node_modules'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'prefer-const': 'error' } },
  { files: ['src/page/**'], languageOptions: { globals: globals.browser } },
  { files: ['extension/**'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  {
    // Tests hold functions that run in a page as well as in Node.
    files: ['tests/**', 'bench/**'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
