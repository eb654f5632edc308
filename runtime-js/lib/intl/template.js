// A template is literal text with `{name}` for a value and `{type=text}` for a fixed part of that type.

const compiled = new Map();

/** The parts of a template. `fill(name)` gives those of a value. */
export function expand(template, fill) {
  if (!compiled.has(template)) compiled.set(template, template.split(/\{([^}=]+)(?:=([^}]*))?\}/));
  const pieces = compiled.get(template);
  const parts = [];
  for (let index = 0; index < pieces.length; index += 3) {
    const name = pieces[index + 1];
    const text = pieces[index + 2];
    if (pieces[index]) parts.push({ type: 'literal', value: pieces[index] });
    if (text !== undefined) parts.push({ type: name, value: text });
    else if (name !== undefined) parts.push(...fill(name));
  }
  return parts;
}

export const joinParts = (parts) => parts.map((part) => part.value).join('');
