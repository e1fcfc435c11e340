// The kinds of node that the page treats alike.

export const NOTE_TYPES = [
  "document",
  "tag",
  "heading",
  "paragraph",
  "list",
  "code_block",
  "table",
  "blockquote",
  "math_block",
];

export function isOfNotes(kind: string): boolean {
  return NOTE_TYPES.includes(kind);
}

export function isType(kind: string): boolean {
  return ["class", "struct", "interface", "trait", "enum"].includes(kind);
}
