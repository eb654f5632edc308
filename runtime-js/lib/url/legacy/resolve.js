// Resolves one legacy URL against another, as a browser follows a link. Each function edits `target`, a copy of the base.

import { pathOf } from './parse.js';
import { isScript, isSlashed } from './schemes.js';

const segmentsOf = (url) => (url.pathname ? url.pathname.split('/') : []);
const startsAtRoot = (url) => url.pathname?.[0] === '/';

function takeFields(target, source, names) {
  for (const name of names) target[name] = source[name];
}

/** The reference has a host and no scheme, as in `//example.org/a`. */
function keepSchemeOnly(target, reference) {
  Object.assign(target, reference, { protocol: target.protocol });
  if (!isSlashed(target.protocol) || !target.hostname || target.pathname) return;
  target.pathname = '/';
  target.path = '/';
}

function switchScheme(target, reference) {
  const hadSlashes = target.slashes;
  Object.assign(target, reference);
  if (!isSlashed(reference.protocol)) return;
  target.slashes = hadSlashes || reference.slashes;
  if (!reference.host && reference.protocol !== 'file:' && !isScript(reference.protocol)) {
    // In `http:/example.org/a`, the first name is the host.
    const [, host, path] = /^\/*([^/]*)(.*)$/s.exec(reference.pathname ?? '');
    Object.assign(target, { host, hostname: '', pathname: path || '/' });
  }
  target.host ||= '';
  target.hostname ||= target.host;
  target.path = pathOf(target);
}

function removeDotSegments(segments, canClimb) {
  const kept = [];
  let climbs = 0;
  for (const segment of segments) {
    if (segment === '..' && kept.pop() === undefined && canClimb) climbs++;
    else if (segment !== '..' && segment !== '.') kept.push(segment);
  }
  return new Array(climbs).fill('..').concat(kept);
}

/** In a scheme such as `mailto:`, the host is treated as the first segment of the path, and `..` can replace it. */
function segmentsWithHost(url) {
  const segments = segmentsOf(url);
  if (url.host) segments.splice(0, segments[0] === '' ? 1 : 0, url.host);
  return segments;
}

function setHostFromSegment(target, segment) {
  const [first, second] = segment?.indexOf('@') > 0 ? segment.split('@') : [];
  if (first !== undefined) target.auth = first;
  target.host = second ?? segment;
  target.hostname = target.host;
}

function takeHost(target, reference, host) {
  if (typeof host === 'string') {
    if (host !== target.host) target.auth = null;
    Object.assign(target, { host, port: reference.port });
  }
  if (typeof reference.hostname === 'string') {
    if (reference.hostname !== target.hostname) target.auth = null;
    target.hostname = reference.hostname;
  }
}

function mergePaths(target, reference) {
  const isAbsolute = Boolean(reference.host) || startsAtRoot(reference);
  const hostIsSegment = Boolean(target.protocol) && !isSlashed(target.protocol);
  const isAnchored = isAbsolute || startsAtRoot(target) || Boolean(target.host && reference.pathname);
  const base = hostIsSegment ? segmentsWithHost(target) : segmentsOf(target);
  const foldsReference = hostIsSegment && Boolean(reference.protocol);
  const added = foldsReference ? segmentsWithHost(reference) : segmentsOf(reference);
  const incoming = foldsReference ? { host: null, hostname: null, port: null } : reference;
  let needsRoot = isAnchored && (!hostIsSegment || added[0] === '' || base[0] === '');
  if (hostIsSegment)
    Object.assign(target, { host: '', hostname: '', port: null }, foldsReference ? { auth: null } : {});

  if (!isAbsolute && added.length === 0 && reference.search !== null) {
    if (hostIsSegment) setHostFromSegment(target, base[0]);
    takeFields(target, reference, ['search', 'query']);
    return;
  }
  if (isAbsolute) takeHost(target, incoming, incoming.host);
  let segments = base;
  if (isAbsolute || added.length > 0) {
    takeFields(target, reference, ['search', 'query']);
    segments = isAbsolute ? added : [...base.slice(0, -1), ...added];
  }
  if (segments.length === 0) {
    target.pathname = null;
    return;
  }

  const last = segments.at(-1);
  const isDirectory =
    last === '' ||
    ((last === '.' || last === '..') && Boolean(target.host || incoming.host || segments.length > 1));
  segments = removeDotSegments(segments, !isAnchored);
  if (needsRoot && segments[0] !== '') segments.unshift('');
  if (isDirectory && !segments.join('/').endsWith('/')) segments.push('');
  const isRooted = segments[0] === '';
  if (hostIsSegment) setHostFromSegment(target, isRooted ? '' : (segments.shift() ?? ''));
  needsRoot ||= Boolean(target.host) && segments.length > 0;
  if (needsRoot && !isRooted) segments.unshift('');
  target.pathname = segments.length > 0 ? segments.join('/') : null;
  target.auth = reference.auth || target.auth;
  target.slashes ||= reference.slashes;
}

export function resolveInto(target, reference) {
  target.hash = reference.hash;
  if (reference.href === '') return;
  if (reference.slashes && !reference.protocol) {
    keepSchemeOnly(target, reference);
  } else if (reference.protocol && reference.protocol !== target.protocol) {
    switchScheme(target, reference);
  } else {
    mergePaths(target, reference);
    target.path = pathOf(target);
  }
}
