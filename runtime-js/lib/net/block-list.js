// net.BlockList. Every rule is a range of 128-bit numbers, in which IPv4 has its IPv6-mapped place.

import { addressNumber } from 'native:net';
import { addToSharedList, openSharedList, readSharedList, sendSharedList } from 'native:worker_threads';
import { invalidArgType, invalidArgValue } from '../internal/errors.js';
import { kClone, kDeserialize } from '../internal/transfer.js';
import { validateInt32, validateString } from '../internal/validators.js';
import { INSPECT, showFields } from '../internal/web-idl/interface.js';
import { SocketAddress } from './socket-address.js';

const RULE =
  /^(?<kind>Address|Range|Subnet): (?<family>IPv[46]) (?<first>[\da-f.:]+)(?:[-/](?<second>[\da-f.:]+))?$/i;

function toSocketAddress(address, family, name) {
  if (SocketAddress.isSocketAddress(address)) return address;
  validateString(address, name);
  validateString(family, 'family');
  return new SocketAddress({ address, family });
}

const numberOf = ({ address, family }) => BigInt(addressNumber(address, family === 'ipv6'));

const label = ({ address, family }) => `${family === 'ipv6' ? 'IPv6' : 'IPv4'} ${address}`;

/** The first and last address that a rule covers. */
function rangeOf(rule) {
  const { kind, family, first, second } = RULE.exec(rule).groups;
  const isIPv6 = family === 'IPv6';
  const base = BigInt(addressNumber(first, isIPv6));
  if (kind === 'Address') return [base, base];
  if (kind === 'Range') return [base, BigInt(addressNumber(second, second.includes(':')))];
  const hostBits = (1n << BigInt((isIPv6 ? 128 : 32) - second)) - 1n;
  return [base & ~hostBits, base | hostBits];
}

export class BlockList {
  /** The text of each rule, oldest first. Clones share it, on whatever thread they are. */
  #rules = openSharedList();
  /** How many of those are in `#addresses` and `#ranges`. */
  #indexed = 0;
  #addresses = new Set();
  #ranges = [];

  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #ranges in value;
  }

  addAddress(address, family = 'ipv4') {
    addToSharedList(this.#rules, `Address: ${label(toSocketAddress(address, family, 'address'))}`);
  }

  addRange(start, end, family = 'ipv4') {
    const first = toSocketAddress(start, family, 'start');
    const last = toSocketAddress(end, family, 'end');
    if (numberOf(first) > numberOf(last)) throw invalidArgValue('start', first, 'must come before end');
    addToSharedList(this.#rules, `Range: ${label(first)}-${last.address}`);
  }

  addSubnet(network, prefix, family = 'ipv4') {
    const base = toSocketAddress(network, family, 'network');
    validateInt32(prefix, 'prefix', 0, base.family === 'ipv6' ? 128 : 32);
    addToSharedList(this.#rules, `Subnet: ${label(base)}/${prefix}`);
  }

  #indexNewRules() {
    for (const rule of readSharedList(this.#rules, this.#indexed)) {
      const [first, last] = rangeOf(rule);
      if (first === last) this.#addresses.add(first);
      else this.#ranges.push([first, last]);
      this.#indexed++;
    }
  }

  check(address, family = 'ipv4') {
    const isParsed = SocketAddress.isSocketAddress(address);
    if (!isParsed) {
      validateString(address, 'address');
      validateString(family, 'family');
    }
    const digits = isParsed
      ? addressNumber(address.address, address.family === 'ipv6')
      : addressNumber(address, family.toLowerCase() === 'ipv6');
    if (digits === undefined) return false;
    this.#indexNewRules();
    const number = BigInt(digits);
    return (
      this.#addresses.has(number) || this.#ranges.some(([first, last]) => first <= number && number <= last)
    );
  }

  get rules() {
    return readSharedList(this.#rules, 0).reverse();
  }

  [kClone]() {
    return { data: sendSharedList(this.#rules), deserializeInfo: 'net/block-list.js:BlockList' };
  }

  static [kDeserialize](rules) {
    const list = new BlockList();
    list.#rules = openSharedList(rules);
    return list;
  }

  toJSON() {
    return this.rules;
  }

  /** Adds the rules that `toJSON` gave, as an array or as its JSON text. A line that is no rule is skipped. */
  fromJSON(data) {
    const lines = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(lines) || lines.some((line) => typeof line !== 'string')) {
      throw invalidArgType('data', ['string', 'string[]'], lines);
    }
    for (const line of lines) {
      const { kind, family, first, second } = RULE.exec(line)?.groups ?? {};
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range') this.addRange(first, second, family);
      else if (kind === 'Subnet') this.addSubnet(first, Number(second), family);
    }
  }

  [INSPECT](depth, options, inspect) {
    if (depth < 0) return '[BlockList]';
    return showFields(this, { rules: this.rules }, depth, options, inspect);
  }
}
