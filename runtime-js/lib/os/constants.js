// `os.constants`

import { dlopenFlags, errorNumbers, signalNumbers } from 'native:os';

const table = (entries) => Object.assign(Object.create(null), Object.fromEntries(entries));

const PRIORITIES = { LOW: 19, BELOW_NORMAL: 10, NORMAL: 0, ABOVE_NORMAL: -7, HIGH: -14, HIGHEST: -20 };

export const constants = table([
  ['UV_UDP_REUSEADDR', 4],
  ['dlopen', table(dlopenFlags())],
  ['errno', table(errorNumbers())],
  ['signals', Object.freeze(table(signalNumbers()))],
  ['priority', table(Object.entries(PRIORITIES).map(([name, value]) => [`PRIORITY_${name}`, value]))],
]);
