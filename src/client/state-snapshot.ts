import * as fs from 'node:fs';

/**
 * A copy of a local state that is kept while an apply runs. Terraform empties the file before each write, so a kill at
 * that moment would lose every cluster in it.
 */
export class StateSnapshot {
  private readonly copy: string;

  constructor(private readonly stateFile: string) {
    this.copy = `${stateFile}.snapshot`;
  }

  public take(): void {
    const text = wholeTextOf(this.stateFile);
    if (!text) return;
    fs.writeFileSync(`${this.copy}.new`, text, { mode: 0o600 });
    fs.renameSync(`${this.copy}.new`, this.copy);
  }

  /** Puts back the copy that a killed apply has left, if the state is there and is not whole. */
  public restore(): void {
    const isNeeded = fs.existsSync(this.copy) && fs.existsSync(this.stateFile) && !wholeTextOf(this.stateFile);
    if (isNeeded) fs.copyFileSync(this.copy, this.stateFile);
  }

  public discard(): void {
    for (const file of [this.copy, `${this.copy}.new`]) fs.rmSync(file, { force: true });
  }
}

function wholeTextOf(file: string): string | undefined {
  try {
    const text = fs.readFileSync(file, 'utf8');
    return JSON.parse(text) && text;
  } catch {
    return undefined;
  }
}
