// A program's outgoing headers, with their defaults. It may give an object, or a list of names and values in turn.

import * as binding from 'native:http2';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { http2Error } from './errors.js';
import { sensitiveHeaders } from './symbols.js';

/** An object of our own, as `sentHeaders` shows it. */
export function copyHeaders(headers) {
  if (headers === undefined) return { __proto__: null };
  if (typeof headers !== 'object' || headers === null)
    throw invalidArgType('headers', ['Object', 'Array'], headers);
  if (!Array.isArray(headers)) return { __proto__: null, ...headers };

  if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
  const copy = { __proto__: null };
  for (let i = 0; i < headers.length; i += 2) {
    const [name, value] = [headers[i], headers[i + 1]];
    copy[name] = name in copy ? [copy[name], value].flat() : value;
  }
  if (headers[sensitiveHeaders] !== undefined) copy[sensitiveHeaders] = headers[sensitiveHeaders];
  return copy;
}

/** What to send: `copy` itself, or the program's list in its own order, with the defaults that `copy` has gained. */
export function fieldsToSend(given, copy) {
  if (!Array.isArray(given)) return copy;
  const named = new Set(given.filter((_item, index) => index % 2 === 0).map(String));
  const added = Object.entries(copy).filter(([name]) => !named.has(name));
  const [pseudo, others] = [true, false].map((wanted) =>
    added.filter(([name]) => name.startsWith(':') === wanted),
  );
  return Object.assign([...pseudo.flat(), ...given, ...others.flat()], {
    [sensitiveHeaders]: copy[sensitiveHeaders],
  });
}

/** Adds the status and the date, where they are missing, and gives the status. */
export function completeResponse(headers, sendsDate) {
  const given = headers[':status'] | 0;
  const status = given || 200;
  if (status < 200 || status > 599) throw http2Error('STATUS_INVALID', headers[':status']);
  if (given === 0) headers[':status'] = status;
  if (sendsDate && headers.Date === undefined && headers.DATE === undefined)
    headers.date ??= binding.httpDate();
  return status;
}

export const forbidsBody = (status) => status === 204 || status === 205 || status === 304;

export const authorityOf = (headers) => headers[':authority'] ?? headers.host;
