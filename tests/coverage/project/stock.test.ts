import { expect, test } from 'vitest';
import { Level, level } from './stock.ts';

test('is low', () => expect(level({ count: 4, reserved: 1 })).toBe(Level.Low));
