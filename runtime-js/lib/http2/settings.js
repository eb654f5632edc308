// Settings, as the objects that programs use and as the ids and values of a SETTINGS frame.

import { Buffer } from '../buffer/buffer.js';
import { invalidArgType } from '../internal/errors.js';
import { validateObject } from '../internal/validators.js';
import { http2Error, invalidSetting } from './errors.js';

const UINT32_MAX = 2 ** 32 - 1;
const MAX_ID = 0xffff;
const ENTRY_SIZE = 6;
export const MAX_CUSTOM_SETTINGS = 10;
export const ENABLE_PUSH = 2;

/** A setting without a range is a switch. `maxHeaderSize` is another name, which wins where both are given. */
const STANDARD = [
  { name: 'headerTableSize', id: 1, initial: 4096, range: { min: 0, max: UINT32_MAX } },
  { name: 'enablePush', id: ENABLE_PUSH, initial: true },
  { name: 'initialWindowSize', id: 4, initial: 65535, range: { min: 0, max: 2 ** 31 - 1 } },
  { name: 'maxFrameSize', id: 5, initial: 16384, range: { min: 16384, max: 2 ** 24 - 1 } },
  { name: 'maxConcurrentStreams', id: 3, initial: UINT32_MAX, range: { min: 0, max: UINT32_MAX } },
  { name: 'maxHeaderListSize', id: 6, initial: 65535, range: { min: 0, max: UINT32_MAX } },
  { name: 'maxHeaderSize', id: 6, initial: 65535, range: { min: 0, max: UINT32_MAX } },
  { name: 'enableConnectProtocol', id: 8, initial: false },
];

function checkRange(name, value, range) {
  const fits = typeof value === 'number' && value >= range.min && value <= range.max;
  if (!fits) throw invalidSetting(RangeError, name, value, range);
}

function customEntries(custom = {}) {
  if (typeof custom !== 'object' || custom === null) throw invalidArgType('customSettings', 'Number', custom);
  const entries = Object.entries(custom).map(([id, value]) => [Number(id), value]);
  if (entries.length > MAX_CUSTOM_SETTINGS) throw http2Error('TOO_MANY_CUSTOM_SETTINGS');
  for (const [id, value] of entries) {
    checkRange('customSettings:id', id, { min: 1, max: MAX_ID });
    checkRange('customSettings:value', value, { min: 0, max: UINT32_MAX });
  }
  return entries;
}

/** Checks `settings`. @returns {[number, number][]} Ids and values, in the order in which they are sent. */
export function settingEntries(settings = {}) {
  validateObject(settings, 'settings');
  const values = new Map();
  for (const { name, id, range } of STANDARD) {
    const value = settings[name];
    if (value === undefined) continue;
    if (range) checkRange(name, value, range);
    else if (typeof value !== 'boolean') throw invalidSetting(TypeError, name, value);
    if (values.has(id) && values.get(id) !== value) {
      process.emitWarning('settings.maxHeaderSize overwrite settings.maxHeaderListSize');
    }
    values.set(id, value);
  }
  const entries = [...[...values].sort(([a], [b]) => a - b), ...customEntries(settings.customSettings)];
  return entries.map(([id, value]) => [id >>> 0, value >>> 0]);
}

export const isStandard = (id) => STANDARD.some((setting) => setting.id === id);

/** @param {(id: number) => number} read @param {object | undefined} custom */
export function describeSettings(read, custom) {
  const settings = {};
  for (const { name, id, range } of STANDARD) settings[name] = range ? read(id) : read(id) !== 0;
  if (custom) settings.customSettings = { ...custom };
  return settings;
}

export function getDefaultSettings() {
  return { __proto__: null, ...Object.fromEntries(STANDARD.map(({ name, initial }) => [name, initial])) };
}

export function getPackedSettings(settings) {
  const entries = settingEntries(settings);
  const packed = Buffer.alloc(entries.length * ENTRY_SIZE);
  entries.forEach(([id, value], index) => {
    packed.writeUInt32BE(value, packed.writeUInt16BE(id, index * ENTRY_SIZE));
  });
  return packed;
}

export function getUnpackedSettings(buf, options = {}) {
  if (!ArrayBuffer.isView(buf) || buf.length === undefined)
    throw invalidArgType('buf', ['Buffer', 'TypedArray'], buf);
  if (buf.length % ENTRY_SIZE !== 0) throw http2Error('INVALID_PACKED_SETTINGS_LENGTH');
  const bytes = Buffer.from(buf);
  const settings = {};
  for (let offset = 0; offset < bytes.length; offset += ENTRY_SIZE) {
    const [id, value] = [bytes.readUInt16BE(offset), bytes.readUInt32BE(offset + 2)];
    const known = STANDARD.filter((setting) => setting.id === id).reverse();
    for (const { name, range } of known) settings[name] = range ? value : value !== 0;
    if (known.length > 0) continue;
    settings.customSettings ??= {};
    settings.customSettings[id] = value;
  }
  if (options?.validate) settingEntries(settings);
  return settings;
}
