// Pointer handlers that are written in the markup, which both worlds can see.

export const HANDLER_ATTRIBUTES =
  '[onclick], [ondblclick], [oncontextmenu], [onmousedown], [onmouseenter]';
