// The `{ type, value }` pieces that formatted text is made of.

const PADDED = /^([\p{Zs}\p{Bidi_Control}]*)(.*?)([\p{Zs}\p{Bidi_Control}]*)$/su;
const BARE = /^[!-~](.*[!-~])?$/;

export const literal = (value) => (value ? [{ type: 'literal', value }] : []);

/** A part, apart from the spaces and marks of direction around it. */
export function field(type, text) {
  if (BARE.test(text)) return [{ type, value: text }];
  const [, before, value, after] = PADDED.exec(text);
  return value ? [...literal(before), { type, value }, ...literal(after)] : literal(text);
}

export function joinParts(parts) {
  let text = '';
  for (let index = 0; index < parts.length; index++) text += parts[index].value;
  return text;
}

/** Copies for a script, with adjoining literals joined. */
export function finished(parts) {
  const result = [];
  for (const part of parts) {
    const last = result.at(-1);
    const joins = part.type === 'literal' && last?.type === 'literal';
    if (joins && last.unit === part.unit) {
      last.value += part.value;
      if (last.source !== part.source) last.source = 'shared';
    } else result.push({ ...part });
  }
  return result;
}

/** The parts of one end of a range, or those that the ends share. */
export const from = (source, parts) => parts.map(({ type, value }) => ({ type, value, source }));

/** A pattern such as `{0} ({1})`, with text for its numbers. */
export const fill = (pattern, ...values) => pattern.replace(/\{(\d)\}/g, (_, index) => values[index]);

/** As `fill`, with lists of parts. `between` makes parts of the pattern's own text. */
export const fillParts = (pattern, values, between = literal) =>
  pattern.split(/\{(\d)\}/).flatMap((piece, index) => (index % 2 ? values[piece] : between(piece)));
