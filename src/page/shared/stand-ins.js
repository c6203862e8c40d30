// What the engine and the recorder agree on about stand-ins.

/** @typedef {'pointerCapture' | 'dragEffects' | 'droppedFiles' | 'fileChooser'} StandIn */

/** With a stand-in's name, the type of the event by which it hands an element to the engine. */
export const HANDOVER = 'cursor-browser:handover:';
