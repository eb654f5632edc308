// What the two scanners share. They match patterns in formatted source, and parse nothing.

/** A path from `runtime-js/lib`. Every file there is in a folder. */
export const FILE = String.raw`[\w-]+(?:/[\w-]+)+\.js`;

export const pattern = (...template) => new RegExp(String.raw(...template), 'g');

/** The words of every string literal in `code`. */
export const wordsIn = (code) => [...code.matchAll(/(['"])([\w ]+)\1/g)].flatMap((match) => match[2].match(/\w+/g) ?? []);

/** Blanks whole-line comments, and keeps every offset. */
export const withoutComments = (code) => code.replace(/^[ \t]*(\/\/|\/\*\*|\* |\*\/).*/gm, (line) => ' '.repeat(line.length));

/** The last match that starts before `offset`. */
export const lastBefore = (code, offset, expression) => [...code.slice(0, offset).matchAll(expression)].at(-1);
