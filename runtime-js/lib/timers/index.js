import { requireBuiltin } from 'native:loader';
import { globalTimers } from 'native:timers';
import { defineLazy } from '../internal/lazy.js';

const timers = { ...globalTimers };
defineLazy(timers, 'promises', () => requireBuiltin('timers/promises'));

export default timers;
