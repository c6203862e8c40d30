// What Cursor refuses: DevTools methods, `file:` and origins outside the administrator's allowlist.

const DENIED = [
  ...['Browser', 'Input', 'Storage', 'SystemInfo', 'Target', 'Tethering'],
  'DOM.setFileInputFiles',
  ...['clearBrowserCache', 'clearBrowserCookies', 'deleteCookies'].map(name => `Network.${name}`),
  ...['getAllCookies', 'getCookies', 'setCookie', 'setCookies'].map(name => `Network.${name}`),
  ...['getNavigationHistory', 'navigate', 'navigateToHistoryEntry'].map(name => `Page.${name}`),
];

export function isDenied(method, alsoDenied = []) {
  return [...DENIED, ...alsoDenied].some(name => name === method || name === method.split('.')[0]);
}

function isAllowed(origin, allowlist) {
  const literal = text => text.replace(/[^\w]/g, '\\$&');
  const matches = pattern =>
    new RegExp(`^${pattern.split('*').map(literal).join('.*')}$`).test(origin);
  return allowlist.some(matches);
}

export function checkNavigation(url, allowlist) {
  if (!url) throw new Error('A URL must be provided to validate navigation.');
  if (!URL.canParse(url)) throw new Error('Invalid URL provided to browser_navigate');
  const { protocol, origin } = new URL(url);
  if (protocol === 'file:') throw new Error('Security restriction: file:// URLs are not allowed.');
  if (!allowlist || isAllowed(origin, allowlist)) return;
  throw new Error(
    `Navigation to ${origin} is blocked by administrator settings. Allowed origins: ${allowlist.join(', ')}`,
  );
}

export function checkPage({ toolName = 'browser_tool', url }, allowlist) {
  const tool = `Browser tool ${toolName}`;
  if (url?.startsWith('file:')) {
    throw new Error(`Security restriction: ${tool} cannot be used on file:// URLs.`);
  }
  if (!allowlist) return;
  const origin = URL.canParse(url) ? new URL(url).origin : 'null';
  if (isAllowed(origin, allowlist)) return;
  const why =
    origin === 'null'
      ? 'because the current page origin cannot be determined'
      : `on origin ${origin} by administrator settings`;
  throw new Error(`${tool} is blocked ${why}. Allowed origins: ${allowlist.join(', ')}`);
}
