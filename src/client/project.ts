import * as fs from 'node:fs';
import * as path from 'node:path';

export const OWN_FOLDER = '.spark-yarn';

/** Makes the folder for what this tool keeps in a project, which git then ignores. */
export function ownFolderIn(project: string): string {
  const folder = path.join(project, OWN_FOLDER);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
  return folder;
}
