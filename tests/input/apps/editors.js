// Tiptap, and a CodeMirror whose document is far longer than what it draws.

import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { EditorView, basicSetup } from 'codemirror';

const app = document.getElementById('app');

window.prose = new Editor({
  element: app.appendChild(document.createElement('div')),
  extensions: [StarterKit],
  content: '<p><strong>Agenda</strong></p><p>First</p>',
  editorProps: { attributes: { role: 'textbox', 'aria-label': 'Notes' } },
});

window.code = new EditorView({
  parent: app,
  doc: 'let x;\n'.repeat(2000),
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ 'aria-label': 'Code' }),
    EditorView.theme({ '&': { height: '200px' } }),
  ],
});
