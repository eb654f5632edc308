// What the `Referer` header may say under each referrer policy.

import { URL } from '../url/url.js';

const MAX_LENGTH = 4096;
const LOCAL_SCHEME = /^(about|blob|data):/;
const LOOPBACK_HOST = /^(127(\.\d+){3}|\[::1\]|(.*\.)?localhost\.?)$/;

const isTrustworthy = (url) => /^(https|wss|file):/.test(url.protocol) || LOOPBACK_HOST.test(url.hostname);

/** The header's value, or an empty string for none. */
export function referrerFor({ referrer, referrerPolicy: policy, url }) {
  if (!referrer || LOCAL_SCHEME.test(referrer)) return '';
  const from = Object.assign(new URL(referrer), { username: '', password: '', hash: '' });
  const origin = Object.assign(new URL(from), { pathname: '', search: '' }).href;
  const whole = from.href.length > MAX_LENGTH ? origin : from.href;
  const isDowngrade = isTrustworthy(from) && !isTrustworthy(url);
  switch (policy) {
    // A program has no origin of its own, so the two policies that ask about it see every request as foreign.
    case 'no-referrer':
    case 'same-origin':
      return '';
    case 'origin':
    case 'origin-when-cross-origin':
      return origin;
    case 'unsafe-url':
      return whole;
    case 'no-referrer-when-downgrade':
      return isDowngrade ? '' : whole;
    case 'strict-origin':
      return isDowngrade ? '' : origin;
    default:
      if (from.origin === url.origin) return whole;
      return isDowngrade ? '' : origin;
  }
}
