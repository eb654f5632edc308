// Under the v flag only the same punctuator, doubled, is reserved in a class.
const marks = [...'&!#$%*+,.:;<=>?@^`~'];
function verdict(source, text) {
  try {
    return new RegExp(source, 'v').test(text) ? 'y' : 'n';
  } catch {
    return '-';
  }
}
for (const first of marks) console.log(first, marks.map((second) => verdict(`[a${first}${second}]`, second)).join(''));
const sets = String.raw`[\w.:] [\w--_] [\w&&\d] [[a-z]--[aeiou]] [\q{ab|c}] [^\q{ab}] [a&&&b] [a-] [\-] [(] [\(] [&a] [a&] [\p{L}&&\p{ASCII}] [^[^a]] [a--b&&c] [\b] [\&\&] [] [^] [a-c&&b] [\d-a] [[a]b-c]`;
for (const source of sets.split(' ')) console.log(source, ['a', 'b', '1', '_', '&', '-'].map((text) => verdict(source, text)).join(''));
console.log(['i', 'iu', 'iv'].map((flags) => 'Ask_ſ me'.replace(new RegExp('[\\W_]', `g${flags}`), '-')));
console.log(/[^\q{a}]/v.test('a'), /[a&-(]/u.test("'"), ['\\b+', '\\B{2}'].map((source) => verdict(source, 'a')));
console.log(/[^[^a]]/iv.test('A'), /[K[^a]]/iv.test('A'), /^[\q{}a]b/v.test('b'), /[^\q{ab|c}&&c]/v.test('c'));
