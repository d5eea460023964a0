import { partData } from '../../protocol/paths';
import { DaemonSpec } from '../../protocol/specs';
import { run } from '../command';
import { superviseDaemon } from '../daemon/supervisor';

/**
 * S3Proxy writes an object as `<key>-<uuid>`, gives it its attributes and renames it. What a killed server left of
 * that would be listed as an object. Node cannot read extended attributes.
 */
const REMOVE_DRAFTS = `
import os, pathlib, sys
os.setxattr(sys.argv[1], "user.supported", b"")
for file in pathlib.Path(sys.argv[1]).rglob("*-????????-????-4???-????-????????????"):
    if file.is_file() and "user.user.content-md5" not in os.listxattr(file): file.unlink()
`;

export async function superviseS3(spec: DaemonSpec): Promise<never> {
  // On a volume with no such attributes this fails before it removes anything, as a draft cannot be told there.
  await run(['python3', '-c', REMOVE_DRAFTS, partData('s3')]).catch(() => {});
  return superviseDaemon(spec);
}
