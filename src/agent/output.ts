import { describeDiagnosis, Diagnosis } from '../forecast/diagnosis/diagnosis';

let hidden: string[] = [];
const listeners: ((text: string) => void)[] = [(text) => process.stdout.write(`${text}\n`)];

/** Keeps these values out of all that is said or saved from now on. Output comes line by line, so each line counts. */
export function hideSecrets(secrets: string[]): void {
  const lines = secrets.flatMap((secret) => secret.split(/\r?\n/)).map((line) => line.trim());
  hidden = [...hidden, ...lines.filter(Boolean)].sort((a, b) => b.length - a.length);
}

export function redact(text: string): string {
  return hidden.reduce((rest, secret) => rest.replaceAll(secret, '(sensitive)'), text);
}

export function redactedJson(value: unknown): string {
  return JSON.stringify(value, (_key, each) => (typeof each === 'string' ? redact(each) : each));
}

/** Prints a line, which an apply shows. */
export function say(text: string): void {
  for (const listener of listeners) listener(redact(text));
}

export function onSay(listener: (text: string) => void): void {
  listeners.push(listener);
}

/** An error that explains itself. */
export class Failure extends Error {
  public static from(error: Error): Failure {
    if (error instanceof Failure) return error;
    const fix = 'Apply again, which first replaces any container that has stopped.';
    return new Failure({ cause: error.message, fix });
  }

  /** @param status - the exit status to end with */
  constructor(
    public readonly diagnosis: Diagnosis,
    public readonly status = 1,
  ) {
    super(describeDiagnosis(diagnosis));
  }
}
