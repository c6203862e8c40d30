// The components behind an element, from what React, Vue and Svelte keep in development builds.
// Their records are private and untyped, and visible only in the page's own world.

import { stackIn } from './console.js';

const LONGEST_CHAIN = 60;

/**
 * @param {Node} element
 * @returns {{ framework: string, chain: ComponentUse[] } | null} Innermost first. The chain is
 *   empty in a production build.
 */
export function componentsOf(element) {
  // Editors and other libraries draw content that the framework does not know, so climb.
  for (let node = /** @type {any} */ (element); node; node = node.parentNode ?? node.host) {
    const fiber = fiberOf(node);
    if (fiber) return { framework: 'React', chain: reactChain(fiber) };
    if (node.__vueParentComponent) return { framework: 'Vue', chain: vueChain(node) };
    if (node.__vue_app__) return { framework: 'Vue', chain: [] };
    if (node.__svelte_meta) return { framework: 'Svelte', chain: svelteChain(node) };
  }
  return '__svelte' in window ? { framework: 'Svelte', chain: [] } : null;
}

/** @param {any} node */
export function fiberOf(node) {
  const key = Object.keys(node).find(key => key.startsWith('__reactFiber$'));
  return key && node[key];
}

/**
 * @param {any} fiber
 * @returns {ComponentUse[]}
 */
function reactChain(fiber) {
  const chain = [];
  // The owner of a server component's element is a plain record, with names that lack `_debug`.
  for (let use = fiber; use && chain.length < LONGEST_CHAIN; use = use._debugOwner ?? use.owner) {
    const { fileName: file, lineNumber: line, columnNumber: column } = use._debugSource ?? {};
    const stack = stackIn([use._debugStack ?? use.debugStack]);
    if (file || stack)
      chain.push({ name: use.name ?? reactName(use.type), file, line, column, stack });
  }
  return chain;
}

/**
 * @param {any} type
 * @returns {string} Empty if it has none.
 */
function reactName(type) {
  if (typeof type === 'string') return type;
  const inner = type?.render ?? type?.type;
  // React Refresh assigns a nameless function to a variable of its own, which then names it.
  const own = /^_c\d*$/.test(type?.name) ? '' : type?.name;
  return type?.displayName || own || (inner ? reactName(inner) : '');
}

/**
 * @param {any} element
 * @returns {ComponentUse[]}
 */
function vueChain(element) {
  const chain = [];
  let vnode = element.__vnode;
  // After an update, the root of a component may hold the component's own node.
  while (vnode?.component) vnode = vnode.component.subTree;
  let parent = element.__vueParentComponent;
  while (vnode && parent && chain.length < LONGEST_CHAIN) {
    // Slot content is written in another file than the component that draws it.
    const owner = vnode.ctx ?? parent;
    const { type, props } = vnode;
    const fileName = /([^/\\]+)\.vue$/.exec(type.__file ?? '')?.[1];
    const name = typeof type === 'string' ? type : (type.name ?? type.__name ?? fileName);
    const texts = [...Object.values(props ?? {}), vnode.el?.textContent?.trim()];
    const values = texts.filter(text => typeof text === 'string' && text && text.length < 200);
    const twins = vnodesLike(vnode, owner.subTree, []);
    const tag = { values, index: twins.indexOf(vnode.el), of: twins.length };
    if (name && owner.type.__file) chain.push({ name, file: owner.type.__file, tag });
    ({ vnode, parent } = owner);
  }
  return chain;
}

/**
 * @param {any} model
 * @param {any} vnode
 * @param {Node[]} found
 * @returns {Node[]} What was drawn for the same tag by the same template, in order.
 */
function vnodesLike(model, vnode, found) {
  if (vnode?.type === model.type && vnode.ctx === model.ctx) found.push(vnode.el);
  const drawn = vnode?.component?.subTree ?? vnode?.suspense?.activeBranch;
  const children = drawn ? [drawn] : vnode?.children;
  if (Array.isArray(children)) for (const child of children) vnodesLike(model, child, found);
  return found;
}

/**
 * @param {any} element
 * @returns {ComponentUse[]}
 */
function svelteChain({ localName, __svelte_meta: { loc, parent } }) {
  const chain = [{ name: localName, file: loc.file, line: loc.line }];
  for (let use = parent; use && chain.length < LONGEST_CHAIN; use = use.parent) {
    if (use.type === 'component')
      chain.push({ name: use.componentTag, file: use.file, line: use.line });
  }
  return chain;
}
