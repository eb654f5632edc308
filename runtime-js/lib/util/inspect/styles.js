// The terminal attributes that `inspect` and `styleText` know, and the one that each kind of value gets.

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const ALIASES = [
  ['grey', 'gray'],
  ['blackBright', 'gray'],
  ['bgGrey', 'bgGray'],
  ['bgBlackBright', 'bgGray'],
  ['faint', 'dim'],
  ['crossedout', 'strikethrough'],
  ['strikeThrough', 'strikethrough'],
  ['crossedOut', 'strikethrough'],
  ['conceal', 'hidden'],
  ['swapColors', 'inverse'],
  ['swapcolors', 'inverse'],
  ['doubleUnderline', 'doubleunderline'],
];

const background = (name) => `bg${name[0].toUpperCase()}${name.slice(1)}`;

/** Maps each name to the pair of SGR codes that turn it on and off. */
export function createColors() {
  const colors = Object.create(null);
  const add = (name, on, off) => {
    colors[name] = [on, off];
  };
  const addRange = (names, first, off) => {
    for (const [index, name] of names.entries()) add(name, first + index, off);
  };
  const bright = HUES.map((hue) => (hue === 'black' ? 'gray' : `${hue}Bright`));
  add('reset', 0, 0);
  addRange(['bold', 'dim'], 1, 22);
  for (const [name, on] of [
    ['italic', 3],
    ['underline', 4],
    ['blink', 5],
  ])
    add(name, on, on + 20);
  for (const [index, name] of ['inverse', 'hidden', 'strikethrough'].entries())
    add(name, 7 + index, 27 + index);
  add('doubleunderline', 21, 24);
  addRange(HUES, 30, 39);
  addRange(HUES.map(background), 40, 49);
  add('framed', 51, 54);
  add('overlined', 53, 55);
  addRange(bright, 90, 39);
  addRange(bright.map(background), 100, 49);
  for (const [alias, name] of ALIASES) {
    Object.defineProperty(colors, alias, {
      configurable: true,
      get: () => colors[name],
      set: (codes) => Reflect.set(colors, name, codes),
    });
  }
  return colors;
}

export function createStyles() {
  const styles = Object.create(null);
  styles.special = 'cyan';
  for (const kind of ['number', 'bigint', 'boolean']) styles[kind] = 'yellow';
  Object.assign(styles, { undefined: 'grey', null: 'bold', string: 'green', symbol: 'green' });
  return Object.assign(styles, { date: 'magenta', regexp: 'red', module: 'underline' });
}
