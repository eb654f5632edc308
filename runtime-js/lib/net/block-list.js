// net.BlockList. Every rule is a range of 128-bit numbers, in which IPv4 has its IPv6-mapped place.

import { addressNumber } from 'native:net';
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

export class BlockList {
  /** Oldest first. */
  #descriptions = [];
  #addresses = new Set();
  #ranges = [];

  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #ranges in value;
  }

  addAddress(address, family = 'ipv4') {
    const target = toSocketAddress(address, family, 'address');
    this.#addresses.add(numberOf(target));
    this.#descriptions.push(`Address: ${label(target)}`);
  }

  addRange(start, end, family = 'ipv4') {
    const first = toSocketAddress(start, family, 'start');
    const last = toSocketAddress(end, family, 'end');
    const range = [numberOf(first), numberOf(last)];
    if (range[0] > range[1]) throw invalidArgValue('start', first, 'must come before end');
    this.#ranges.push(range);
    this.#descriptions.push(`Range: ${label(first)}-${last.address}`);
  }

  addSubnet(network, prefix, family = 'ipv4') {
    const base = toSocketAddress(network, family, 'network');
    const width = base.family === 'ipv6' ? 128 : 32;
    validateInt32(prefix, 'prefix', 0, width);
    const hostBits = (1n << BigInt(width - prefix)) - 1n;
    const last = numberOf(base) | hostBits;
    this.#ranges.push([last - hostBits, last]);
    this.#descriptions.push(`Subnet: ${label(base)}/${prefix}`);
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
    const number = BigInt(digits);
    return (
      this.#addresses.has(number) || this.#ranges.some(([first, last]) => first <= number && number <= last)
    );
  }

  get rules() {
    return this.#descriptions.toReversed();
  }

  [kClone]() {
    return { data: this.#descriptions, deserializeInfo: 'net/block-list.js:BlockList' };
  }

  static [kDeserialize](rules) {
    const list = new BlockList();
    list.fromJSON(rules);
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
    return showFields(this, { rules: this.rules }, depth, options, inspect);
  }
}
