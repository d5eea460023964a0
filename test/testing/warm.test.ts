import * as path from 'node:path';
import { TestCluster } from '../../src/testing';
import { claimWarmFolder } from '../../src/testing/warm';
import { scratchFolder } from '../cli/in-process';

const { folder } = scratchFolder();

test('tests that overlap get a warm cluster each, and a released one is used again', () => {
  jest.spyOn(process, 'cwd').mockReturnValue(folder);
  const [first, second] = [claimWarmFolder('jobs'), claimWarmFolder('jobs')];
  first.release();
  const names = [first, second, claimWarmFolder('jobs')].map((claim) => path.basename(claim.folder));
  expect(names).toEqual(['jobs-1', 'jobs-2', 'jobs-1']);
  expect(() => claimWarmFolder('../up')).toThrow('It names a folder');
});

test('asking for a shared cluster that nobody started says how to', () => {
  expect(() => TestCluster.shared()).toThrow('global set-up');
});
