import { Part, ShellCommand, Word } from './shell-words';

/** One argument, as far as it is known. */
export interface Argument {
  value: string;
  readonly unknown: Part[];
}

/** Variables that refer to each other can double a text with each line. */
const MAX_EXPANDED = 2 * 1024 * 1024;
const BLOCK_DEPTH = new Map(Object.entries({ if: 1, case: 1, for: 1, while: 1, until: 1, fi: -1, esac: -1, done: -1 }));
/** What may stand beside an assignment that lasts: a keyword, its flag, a prompt or the pattern of a case. */
const BESIDE_ASSIGNMENT = /^(export|readonly|declare|local|then|else|do|\{|-\w+|.*[$#%)])$/;

export const rawText = (word: Word) => word.map(({ raw }) => raw).join('');
export const isAssignment = (word: Word) => word[0].kind === 'text' && /^[A-Za-z_]\w*\+?=/.test(word[0].raw);

/** The variables of a script that is read and not run. A value is `undefined` when only running would show it. */
export class ShellVariables {
  private readonly values: Map<string, string | undefined>;
  private readonly exported = new Set<string>();
  private depth = 0;
  private expandedLength = 0;

  constructor(initial: Record<string, string> = {}) {
    this.values = new Map(Object.entries(initial));
  }

  /** Takes note of what a command does to the variables. */
  follow({ words, joinedBy }: ShellCommand): void {
    const others = words.filter((word) => !isAssignment(word)).map(rawText);
    const keyword = others.find((word) => !/^(then|else|do)$/.test(word)) ?? '';
    this.depth += BLOCK_DEPTH.get(keyword) ?? 0;
    if (keyword === 'export') others.forEach((name) => this.exported.add(name));
    if (keyword === 'for' || keyword === 'unset' || others.includes('read')) {
      others.forEach((name) => this.values.set(name, undefined));
    }
    if (!others.every((word) => BESIDE_ASSIGNMENT.test(word))) return;
    const isSureToRun = this.depth <= 0 && joinedBy !== '&&' && joinedBy !== '||';
    for (const word of words.filter(isAssignment)) {
      const [name, value] = this.assignment(word);
      this.values.set(name, isSureToRun ? value : undefined);
      if (keyword === 'export') this.exported.add(name);
    }
  }

  /** The name and the value of `NAME=value` or `NAME+=value`. */
  assignment(word: Word): [string, string | undefined] {
    const [head, name, appends] = /^(\w+)(\+?)=/.exec(word[0].raw)!;
    const earlier: Part[] = appends ? [{ kind: 'variable', raw: name, name, quoted: true, fallback: '' }] : [];
    const first: Part = { kind: 'text', raw: word[0].raw.slice(head.length), quoted: false };
    const values = [...earlier, first, ...word.slice(1)].map((part) => this.valueOf(part));
    return [name, values.includes(undefined) ? undefined : values.join('')];
  }

  /** Those of these variables that the text itself exports. */
  exportedOf(names: string[]): Map<string, string | undefined> {
    return new Map(names.filter((name) => this.exported.has(name)).map((name) => [name, this.values.get(name)]));
  }

  /** The word with what is known filled in. */
  textOf(word: Word): string {
    return word.map((part) => this.valueOf(part) ?? part.raw).join('');
  }

  /** An unquoted variable may give several arguments, or none. */
  expand(words: Word[]): Argument[] {
    const args: Argument[] = [];
    let open: Argument | undefined;
    const current = () => (open ??= args[args.push({ value: '', unknown: [] }) - 1]);
    for (const word of words) {
      open = undefined;
      for (const part of word) {
        const value = this.valueOf(part);
        if (value === undefined) current().unknown.push(part);
        if (value === undefined || part.kind !== 'variable' || part.quoted) {
          current().value += value ?? part.raw;
          continue;
        }
        value.split(/\s+/).forEach((field, index) => {
          if (index > 0) open = undefined;
          if (field) current().value += field;
        });
      }
    }
    return args;
  }

  private valueOf(part: Part): string | undefined {
    if (part.kind !== 'variable') return part.kind === 'text' ? part.raw : undefined;
    if (!this.values.has(part.name)) return part.fallback;
    const value = this.values.get(part.name);
    this.expandedLength += value?.length ?? 0;
    if (this.expandedLength > MAX_EXPANDED) {
      throw new Error(`The text's variables expand to more than ${MAX_EXPANDED} characters, at ${part.raw}.`);
    }
    return value === '' && part.fallsBackIfEmpty ? part.fallback : value;
  }
}
