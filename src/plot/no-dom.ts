// Stands in for linkedom in a browser's bundle, where the page has a document of its own.
export const DOMParser = undefined;
