// Finds the builtin files and exports that Rust names.
import { FILE, lastBefore, pattern, wordsIn } from './text.mjs';

/** The literals that callers pass as the first argument of a function, or a closure, called `name`. */
function firstArguments(name, source, sources) {
  const module = source.path.match(/(\w+)(?:\/mod)?\.rs$/)[1];
  return sources.flatMap(({ code }) => {
    const callee = code === source.code ? String.raw`(?<![\w.:])${name}` : String.raw`\b${module}::${name}`;
    return [...code.matchAll(pattern`${callee}\(\s*"(\w+)"`)].map((match) => match[1]);
  });
}

/** The strings that the expression at `offset` can be. */
function valuesOf(expression, offset, source, sources) {
  const { code } = source;
  if (/^["&[]/.test(expression)) return wordsIn(expression);
  const [, table, column] = expression.match(/^(\w+)\[\w+\]\.(\d)$/) ?? [];
  if (table) {
    const rows = code.match(new RegExp(String.raw`const ${table}\b[^=]*=([^;]*);`))?.[1].match(/\([^()]*\)/g) ?? [];
    return rows.map((row) => wordsIn(row)[column]);
  }
  const binders = [
    String.raw`fn (\w+)\(\s*${expression}:`,
    String.raw`let (?:mut )?(\w+) =\s*\|${expression}\b`,
    String.raw`for [^{;]*\b${expression}\b[^{;]* in ([^{]*)\{`,
    String.raw`let [^=;]*\b${expression}\b[^=;]*=([^;]*);`,
  ];
  const [, functionName, closureName, list, value] = lastBefore(code, offset, pattern`${binders.join('|')}`) ?? [];
  const wrapper = functionName ?? closureName;
  return wrapper ? firstArguments(wrapper, source, sources) : wordsIn(list ?? value ?? '');
}

/** Yields `{ offset, file or module, names }`. `names` is missing where a whole file is meant. */
export function* scanRust(source, sources) {
  const code = source.code.split(/#\[cfg\(test\)\]\s*mod \w+ \{/)[0];
  const constants = new Map([...code.matchAll(pattern`const (\w+): &str = "(${FILE})"`)].map(([, name, file]) => [name, file]));
  const mention = [`"(${FILE})"`, ...[...constants.keys()].map((name) => String.raw`\b${name}\b(?!:)`)].join('|');
  const nextArgument = String.raw`"\w+"|&?\[[^\]]*\]|\w+(?:\[\w+\]\.\d)?`;

  // The name is the next argument, past the end of a `load` if there is one.
  const reference = pattern`(${mention})(?:, context\)\?\.into\(\))?(?:,\s*(${nextArgument}))?`;
  for (const match of code.matchAll(reference)) {
    const [, spelling, literal, next = 'context'] = match;
    const names = next === 'context' ? undefined : valuesOf(next, match.index, source, sources);
    yield { offset: match.index, file: literal ?? constants.get(spelling), names };
  }
  for (const match of code.matchAll(/\brequire_internally\("([\w/]+)"/g)) yield { offset: match.index, module: match[1] };
  for (const table of code.matchAll(/const FROM_MODULES\b[^=]*=[^;]*;/g)) {
    for (const [, module, list] of table[0].matchAll(/\("([\w/]+)", (&\[[^\]]*\])/g)) {
      yield { offset: table.index, module, names: wordsIn(list) };
    }
  }
}
