// Telling a style sheet by its name, in a path or in a message.

/** The last form is the style block of a Vue or Svelte component. */
export const STYLE_FILE = /\.(?:p?css|s[ac]ss|less|styl)\b(?![.\w(-]\w)|[?&]type=style\b/;
