export function proxy() {
  return undefined;
}

export const config = { matcher: '/' };
