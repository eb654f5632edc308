// Marks and measures.

import { now } from 'native:perf_hooks';
import { DOMException } from '../internal/dom-exception.js';
import { codedError, invalidArgValue, missingArgs } from '../internal/errors.js';
import { validateNumber, validateObject, validateString } from '../internal/validators.js';
import { defineInterface } from '../internal/web-idl/interface.js';
import { PERMIT, PerformanceNodeEntry } from './entry.js';
import { MILESTONES, nodeTiming } from './node-timing.js';
import { buffers, clearEntries, publish } from './timeline.js';

const MARK = { entryType: 'mark', duration: 0 };

const latestMarks = new Map();
const milestones = new Set(MILESTONES);

const copyDetail = (detail) => (detail === undefined || detail === null ? null : structuredClone(detail));

function refuseMilestone(name) {
  if (milestones.has(name)) throw invalidArgValue('name', name);
}

function validateTimestamp(time) {
  if (time < 0)
    throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

/**
 * @param {{ startTime?: number, detail?: unknown }} options
 * @param {{ startTime?: number, detail: unknown }} fields those of the new mark, which are filled in
 */
function readMarkOptions(options, fields) {
  validateObject(options, 'options');
  const startTime = options.startTime ?? now();
  validateNumber(startTime, 'startTime');
  fields.startTime = validateTimestamp(startTime);
  fields.detail = copyDetail(options.detail);
}

export class PerformanceMark extends PerformanceNodeEntry {
  constructor(given, options = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    const name = `${given}`;
    refuseMilestone(name);
    const fields = { name, startTime: undefined, detail: null };
    if (options !== undefined && options !== null) readMarkOptions(options, fields);
    fields.startTime ??= now();
    super(PERMIT, fields, MARK);
    latestMarks.set(name, fields.startTime);
  }
}

export class PerformanceMeasure extends PerformanceNodeEntry {}

defineInterface(PerformanceMark);
defineInterface(PerformanceMeasure);

function keep(entry, buffer) {
  publish(entry);
  buffer.push(entry);
  return entry;
}

export const mark = (name, options) => keep(new PerformanceMark(name, options), buffers.mark);

export function clearMarks(name) {
  refuseMilestone(name);
  if (name === undefined) latestMarks.clear();
  else latestMarks.delete(name);
  clearEntries('mark', name);
}

/** The time that a number or the name of a mark stands for. */
function timeOf(markOrTime) {
  if (markOrTime === undefined) return undefined;
  if (typeof markOrTime === 'number') return validateTimestamp(markOrTime);
  const name = `${markOrTime}`;
  const time = milestones.has(name) ? nodeTiming[name] : latestMarks.get(name);
  if (time === undefined)
    throw new DOMException(`The "${name}" performance mark has not been set`, 'SyntaxError');
  return time;
}

const invalidOptions = (message) => codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);

function findSpan(startOrOptions, endMark) {
  const { start, end, duration } =
    typeof startOrOptions === 'string' ? { start: startOrOptions } : (startOrOptions ?? {});
  const hasBounds = typeof startOrOptions === 'object' && (start !== undefined || end !== undefined);
  if (hasBounds && endMark !== undefined) throw invalidOptions('endMark must not be specified');
  if (![start, end, duration].includes(undefined)) {
    throw invalidOptions('Must not have options.start, options.end, and options.duration specified');
  }
  const length = hasBounds ? timeOf(duration) : undefined;
  const to = timeOf(endMark ?? end) ?? (length === undefined ? now() : timeOf(start) + length);
  const from = timeOf(start) ?? (length === undefined ? 0 : to - length);
  return { startTime: from, duration: to - from };
}

export function measure(name, startOrOptions, endMark) {
  validateString(name, 'name');
  const fields = { name, entryType: 'measure', ...findSpan(startOrOptions, endMark) };
  return keep(
    new PerformanceMeasure(PERMIT, { ...fields, detail: copyDetail(startOrOptions?.detail) }),
    buffers.measure,
  );
}
