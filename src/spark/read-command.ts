import type { SubmitContext } from './application';
import { programIndex, readArguments, Submission } from './read-arguments';
import { Properties } from './settings';
import { Part, ShellCommand, splitCommands, Word } from './shell-words';

export const MAX_LENGTH = 256 * 1024;
export const SPARK_SUBMIT = /(^|[/$#%])spark\d?-submit(\.cmd|\.sh)?$/;
/** Commands that name spark-submit without running it. */
const MENTIONS = new Set(['echo', 'printf', 'which', 'type', 'command', 'ls', 'grep', 'alias']);
const BLOCK_DEPTH = new Map(Object.entries({ if: 1, case: 1, for: 1, while: 1, fi: -1, esac: -1, done: -1 }));
/** YARN itself fills in `<LOG_DIR>` and `<CPS>`. */
const QUOTED_PLACEHOLDER = /(?<=^|[\s=:/,])<(?!LOG_DIR>|CPS>)[A-Za-z][\w.:/-]*>|^\[[a-z-]+\]$|^(\.\.\.|…)$/g;

export interface ReadOptions extends SubmitContext {
  /** Lets the application's path and arguments hold unknown parts, with a warning. A forecast does not need them. */
  readonly forecastOnly?: boolean;
}

/** One argument, as far as it is known. */
interface Argument {
  value: string;
  readonly unknown: Part[];
}

/** A shell variable's value, or `undefined` when it is set in a way that only running the script would show. */
type Variables = Map<string, string | undefined>;

const rawText = (word: Word) => word.map(({ raw }) => raw).join('');
const isAssignment = (word: Word) => word[0].kind === 'text' && /^[A-Za-z_]\w*=/.test(word[0].raw);

function valueOf(part: Part, variables: Variables): string | undefined {
  if (part.kind !== 'variable') return part.kind === 'text' ? part.raw : undefined;
  if (!variables.has(part.name)) return part.fallback;
  const value = variables.get(part.name);
  return value === '' && part.fallsBackIfEmpty ? part.fallback : value;
}

/** An unquoted variable may give several arguments, or none. */
function expand(word: Word, variables: Variables): Argument[] {
  const args: Argument[] = [];
  let open: Argument | undefined;
  const current = () => open ?? (open = args[args.push({ value: '', unknown: [] }) - 1]);
  for (const part of word) {
    const value = valueOf(part, variables);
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
  return args;
}

function assignment(word: Word, variables: Variables): [string, string | undefined] {
  const values = word.map((part) => valueOf(part, variables));
  const joined = values.join('');
  const equals = joined.indexOf('=');
  if (joined.length > MAX_LENGTH) throw new Error(`$${joined.slice(0, equals)} grows past ${MAX_LENGTH} characters.`);
  return [joined.slice(0, equals), values.includes(undefined) ? undefined : joined.slice(equals + 1)];
}

function describeUnknown(parts: Part[]): string {
  const named = (kind: Part['kind']) => [...new Set(parts.filter((p) => p.kind === kind).map(({ raw }) => raw))];
  const sentences: [string[], string][] = [
    [named('variable'), 'No value is known for %. Set each variable, or write its value in.'],
    [named('expression'), 'Only a running shell can work out %. Write the value in.'],
    [named('placeholder'), 'A placeholder stands where a value belongs: %. Write the value in.'],
  ];
  return sentences
    .filter(([names]) => names.length > 0)
    .map(([names, sentence]) => sentence.replace('%', () => names.join(', ')))
    .join('\n');
}

/** Throws on the unknown parts that matter, and returns warnings about the others. */
function checkKnown(args: Argument[], forecastOnly = false): string[] {
  const program = programIndex(args.map(({ value }) => value));
  const unknownIn = (arg: Argument, index: number): Part[] =>
    arg.unknown.length > 0 || index > program
      ? arg.unknown
      : (arg.value.match(QUOTED_PLACEHOLDER) ?? []).map((raw) => ({ kind: 'placeholder', raw }));
  const programIsClear = /\.(jar|py|r)$/i.test(args[program]?.value ?? '');
  const needed = forecastOnly && programIsClear ? args.slice(0, program) : args;
  const all = args.flatMap(unknownIn);
  if (needed.flatMap(unknownIn).length > 0) throw new Error(describeUnknown(all));
  const names = [...new Set(all.map(({ raw }) => raw))].join(', ');
  return names ? [`No value is known for ${names}. The forecast does not depend on it.`] : [];
}

/** The user that `sudo -u` names, among the words before `spark-submit`. */
function sudoUser(prefix: string[]): string | undefined {
  if (!prefix.includes('sudo')) return undefined;
  const options = prefix.slice(prefix.indexOf('sudo') + 1).join(' ');
  return /(?:^| )(?:-[EHin]*u ?|--user[= ])(\S+)/.exec(options)?.[1] ?? 'root';
}

function submitIndex({ words }: ShellCommand): number {
  if (MENTIONS.has(rawText(words[0]))) return -1;
  return words.findIndex((word) => !isAssignment(word) && SPARK_SUBMIT.test(rawText(word)));
}

/** Follows a script from the top, as far as its variables go. */
class ScriptReader {
  private readonly variables: Variables;
  private readonly exported = new Set<string>();
  private depth = 0;
  private next = 0;

  constructor(
    private readonly commands: ShellCommand[],
    private readonly options: ReadOptions,
  ) {
    this.variables = new Map(Object.entries(options.variables ?? {}));
  }

  read(): Submission[] {
    const submissions = [];
    while (this.next < this.commands.length) {
      const command = this.commands[this.next++];
      const index = submitIndex(command);
      this.depth += BLOCK_DEPTH.get(rawText(command.words[0])) ?? 0;
      if (index >= 0) submissions.push(this.readSubmission(command, index));
      else this.readAssignments(command.words);
    }
    return submissions;
  }

  private readAssignments(words: Word[]): void {
    const others = words.filter((word) => !isAssignment(word)).map(rawText);
    if (others[0] === 'for') this.variables.set(others[1], undefined);
    if (!others.every((word) => /^(export|readonly|local|then|else|do|.*[$#%)])$/.test(word))) return;
    for (const word of words.filter(isAssignment)) {
      const [name, value] = assignment(word, this.variables);
      // Whether a branch or a loop runs is not known.
      this.variables.set(name, this.depth > 0 ? undefined : value);
      if (others.includes('export')) this.exported.add(name);
    }
  }

  private readSubmission(first: ShellCommand, index: number): Submission {
    const expandAll = (words: Word[]) => words.flatMap((word) => expand(word, this.variables));
    const args = expandAll(first.words.slice(index + 1));
    const warnings = [...first.repairs];
    for (let last = first; this.continues(last, args);) {
      last = this.commands[this.next++];
      args.push(...expandAll(last.words));
      warnings.push(`Line ${last.line} was read as part of the command, though no backslash leads to it.`);
      warnings.push(...last.repairs);
    }
    const environment = this.environmentOf(first.words.slice(0, index));
    warnings.push(...checkKnown(args, this.options.forecastOnly));
    const values = args.map(({ value }) => value);
    const submission = readArguments(values, this.options, environment);
    return { ...submission, line: first.line, warnings: [...warnings, ...submission.warnings] };
  }

  /** No command starts with a dash, and no `spark-submit` ends before its application. */
  private continues(last: ShellCommand, args: Argument[]): boolean {
    const following = this.commands[this.next];
    if (!following || !last.endsAtNewline || submitIndex(following) >= 0) return false;
    const word = rawText(following.words[0]);
    if (word.startsWith('-')) return true;
    return /[./]/.test(word) && programIndex(args.map(({ value }) => value)) >= args.length;
  }

  /** The variables that the text hands to `spark-submit`, of those that it reads. */
  private environmentOf(prefix: Word[]): Properties {
    const environment: Variables = new Map([...this.exported].map((name) => [name, this.variables.get(name)]));
    const user = sudoUser(prefix.flatMap((word) => expand(word, this.variables)).map(({ value }) => value));
    if (user) environment.set('HADOOP_USER_NAME', /^[$<`]/.test(user) ? undefined : user);
    for (const word of prefix.filter(isAssignment)) environment.set(...assignment(word, this.variables));
    const read = [...environment].filter(([name]) =>
      /^(HADOOP_USER_NAME|SPARK_(DRIVER|EXECUTOR)_(MEMORY|CORES))$/.test(name),
    );
    const unknown = read.find(([, value]) => value === undefined);
    if (unknown) {
      throw new Error(`No value is known for ${user?.match(/^[$<`].*/)?.[0] ?? unknown[0]}. Write its value in.`);
    }
    return Object.fromEntries(read) as Properties;
  }
}

/** Every `spark-submit` command in a piece of text. Throws when there is none. */
export function readCommands(text: string, options: ReadOptions): Submission[] {
  if (text.length > MAX_LENGTH) {
    throw new Error(`The text has ${text.length} characters. At most ${MAX_LENGTH} are read as a command.`);
  }
  const read = (source: string) => new ScriptReader(splitCommands(source), options).read();
  let submissions = read(/^\s*-/.test(text) ? `spark-submit ${text.trimStart()}` : text);
  // Root's prompt looks like a comment.
  if (submissions.length === 0) submissions = read(text.replace(/^\s*#(?=\s+\S*spark\d?-submit\b)/, ''));
  if (submissions.length === 0) throw new Error('The text holds no spark-submit command.');
  return submissions;
}

export function readCommand(text: string, options: ReadOptions): Submission {
  const submissions = readCommands(text, options);
  if (submissions.length === 1) return submissions[0];
  throw new Error(`The text holds ${submissions.length} spark-submit commands. Give one at a time.`);
}
