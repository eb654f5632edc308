// The pattern for one component of a URL: its parts, its regular expression and its normal text.

import { tokenize } from './tokens.js';

const ANYTHING = '.*';
const NAME_CHARACTER = /^[\p{ID_Continue}$\u200c\u200d]/u;

const escapeRegExp = (text) => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
export const escapePattern = (text) => text.replace(/[+*?:{}()\\]/g, '\\$&');
const isNumbered = (part) => /^\d/.test(part.name);

/** A part is fixed `text`, or a group with a `name`, a `source`, a `prefix` and a `suffix`. Either has a `modifier`. */
function parseParts(pattern, { oneSegment, prefix: automaticPrefix, encode }) {
  const tokens = tokenize(pattern);
  const parts = [];
  let position = 0;
  let pending = '';
  let number = 0;
  const take = (...types) => (types.includes(tokens[position].type) ? tokens[position++].value : undefined);
  const takeText = () => {
    let text = '';
    for (let next = take('char', 'escaped'); next !== undefined; next = take('char', 'escaped')) text += next;
    return text;
  };
  const takeGroup = () => {
    const name = take('name');
    const source = take('regexp') ?? (name === undefined && take('asterisk') ? ANYTHING : undefined);
    return name === undefined && source === undefined
      ? undefined
      : { name: name ?? `${number++}`, source: source ?? oneSegment };
  };
  const flush = () => {
    if (pending !== '') parts.push({ text: encode(pending), modifier: '' });
    pending = '';
  };
  const add = (prefix, group, suffix) => {
    const modifier = take('modifier', 'asterisk') ?? '';
    if (group === undefined && modifier === '') {
      pending += prefix;
      return;
    }
    flush();
    if (group && parts.some(({ name }) => name === group.name))
      throw new SyntaxError(`Duplicate name ${group.name}`);
    if (group)
      parts.push({ ...group, prefix: prefix && encode(prefix), suffix: suffix && encode(suffix), modifier });
    else if (prefix !== '') parts.push({ text: encode(prefix), modifier });
  };

  while (take('end') === undefined) {
    const character = take('char');
    const group = takeGroup();
    const prefix = group && character === automaticPrefix ? character : '';
    if (prefix === '') pending += character ?? '';
    if (group) add(prefix ?? '', group, '');
    else if (character !== undefined) continue;
    else if (tokens[position].type === 'escaped') pending += take('escaped');
    else {
      const inner = take('open') && [takeText(), takeGroup(), takeText()];
      if (!inner || !take('close')) throw new SyntaxError(`Unexpected token at ${tokens[position].start}`);
      add(...inner);
    }
  }
  flush();
  return parts;
}

function partSource({ text, source, modifier, ...group }) {
  if (text !== undefined) return modifier ? `(?:${escapeRegExp(text)})${modifier}` : escapeRegExp(text);
  const [prefix, suffix] = [group.prefix, group.suffix].map(escapeRegExp);
  const repeats = modifier === '*' || modifier === '+';
  if (prefix + suffix === '') return repeats ? `((?:${source})${modifier})` : `(${source})${modifier}`;
  if (!repeats) return `(?:${prefix}(${source})${suffix})${modifier}`;
  return `(?:${prefix}((?:${source})(?:${suffix}${prefix}(?:${source}))*)${suffix})${modifier === '*' ? '?' : ''}`;
}

/** Whether a group would be read differently without braces around it. */
function needsBraces(part, previous, next, { oneSegment, prefix }) {
  if (part.suffix !== '' || (part.prefix !== '' && part.prefix !== prefix)) return true;
  if (part.prefix === '' && prefix && previous?.text?.endsWith(prefix)) return true;
  if (isNumbered(part) || part.source !== oneSegment || part.modifier || !next || next.prefix || next.suffix)
    return false;
  return next.text === undefined ? isNumbered(next) : NAME_CHARACTER.test(next.text);
}

function partText(part, previous, next, options) {
  const { text, name, source, prefix, suffix, modifier } = part;
  if (text !== undefined) return modifier ? `{${escapePattern(text)}}${modifier}` : escapePattern(text);
  const isBraced = needsBraces(part, previous, next, options);
  let group = isNumbered(part) ? `(${source})` : `:${name}(${source})`;
  if (!isNumbered(part) && source === options.oneSegment)
    group = `:${name}${NAME_CHARACTER.test(suffix) ? '\\' : ''}`;
  const starWouldModify =
    previous && previous.text === undefined && !previous.modifier && !isBraced && prefix === '';
  if (isNumbered(part) && source === ANYTHING && !starWouldModify) group = '*';
  const body = escapePattern(prefix) + group + escapePattern(suffix);
  return (isBraced ? `{${body}}` : body) + modifier;
}

export class Component {
  #names;
  #expression;

  /** @param {{encode: (text: string) => string, delimiter?: string, prefix?: string, ignoreCase?: boolean}} given */
  constructor(pattern, { delimiter = '', ...given }) {
    const options = { ...given, oneSegment: `[^${escapeRegExp(delimiter)}]+?` };
    const parts = parseParts(pattern, options);
    const groups = parts.filter((part) => part.text === undefined);
    this.#names = groups.map((group) => group.name);
    this.#expression = new RegExp(`^${parts.map(partSource).join('')}$`, options.ignoreCase ? 'vi' : 'v');
    this.text = parts
      .map((part, index) => partText(part, parts[index - 1], parts[index + 1], options))
      .join('');
    this.hasRegExpGroups = groups.some(({ source }) => source !== ANYTHING && source !== options.oneSegment);
  }

  match(input) {
    const found = this.#expression.exec(input);
    return (
      found && {
        input,
        groups: Object.fromEntries(this.#names.map((name, index) => [name, found[index + 1]])),
      }
    );
  }
}
