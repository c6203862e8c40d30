// Names the document in a way that every world agrees on.

export const DOCUMENT_ID = String(performance.timeOrigin);
