// The numbering systems without ten digits that some patterns for dates ask for.

const HAN = '〇一二三四五六七八九十';
const ROMAN = 'i ii iii iv v vi vii viii ix x xi xii xiii'.split(' ');

function hebrewLetters(number) {
  const hundreds = Math.floor(number / 100);
  const rest = number % 100;
  const letter = (letters, digit) => letters[digit - 1] ?? '';
  // 15 and 16 would spell a name of God.
  const last =
    { 15: 'טו', 16: 'טז' }[rest] ??
    letter('יכלמנסעפצ', Math.floor(rest / 10)) + letter('אבגדהוזחט', rest % 10);
  const letters = 'ת'.repeat(hundreds >> 2) + letter('קרש', hundreds % 4) + last;
  return letters.length === 1 ? `${letters}׳` : `${letters.slice(0, -1)}״${letters.at(-1)}`;
}

function hebrew(number) {
  if (number <= 0 || number >= 1e6) return `${number}`;
  const [thousands, rest] = [Math.floor(number / 1000), number % 1000];
  if (thousands === 0) return hebrewLetters(rest);
  if (rest > 0) return hebrewLetters(thousands) + hebrewLetters(rest);
  return { 1: 'אלף', 2: 'אלפיים' }[thousands] ?? `${hebrewLetters(thousands)} אלפים`;
}

function hanDay(day) {
  if (day <= 10) return `初${HAN[day]}`;
  if (day % 10 === 0) return `${HAN[day / 10]}十`;
  return '十廿卅'[Math.floor(day / 10) - 1] + HAN[day % 10];
}

export const NUMERALS = {
  __proto__: null,
  hanidays: hanDay,
  // A year of this millennium goes without its thousands.
  hebr: (number) => hebrew(number > 5000 && number < 6000 ? number - 5000 : number),
  jpanyear: (year) => (year === 1 ? '元' : `${year}`),
  romanlow: (month) => ROMAN[month - 1],
};
