import type { CapacityDraft } from './capacity';
import { GROUPS, JOB_NAMES, USERS } from './world';

/** Adds placement rules to a Capacity layout, in the legacy or the JSON form. */
export function generateMappings(draft: CapacityDraft): void {
  const { dice, old } = draft.world;
  const written = (path: string) => (dice.chance(0.5) ? path : path.slice(path.lastIndexOf('.') + 1));
  const leaf = () => written(dice.pick(draft.leaves.length > 0 ? draft.leaves : ['root.default']));
  const parent = () =>
    written(dice.pick(draft.autoParents.length > 0 && dice.chance(0.85) ? draft.autoParents : draft.parents));
  const variable = () => dice.pick(['%user', '%user', '%primary_group', '%secondary_group']);
  const target = () =>
    dice.pick([
      leaf,
      leaf,
      variable,
      () => `${parent()}.${variable()}`,
      () => (draft.autoParents.length > 0 ? `${parent()}.${dice.pick(['%user', 'fresh'])}` : leaf()),
      () => dice.pick(['%primary_group.%user', '%secondary_group.%user', `${parent()}.%primary_group.%user`]),
    ])();
  const rules = <T>(rule: () => T) => Array.from({ length: dice.between(1, 3) }, rule);

  const legacyRule = () => `${dice.pick(['u:%user', `u:${dice.pick(USERS)}`, `g:${dice.pick(GROUPS)}`])}:${target()}`;
  const jsonRule = () => {
    const [type, matches] = dice.pick([
      ['user', '*'],
      ['user', '*'],
      ['user', dice.pick(USERS)],
      ['group', dice.pick(GROUPS)],
      ['application', dice.pick([...JOB_NAMES, '%application', '*'])],
    ]);
    const nested = dice.pick(['user', 'primaryGroup', 'secondaryGroup', 'primaryGroupUser', 'secondaryGroupUser']);
    const action = dice.pick([
      { policy: dice.pick(['specified', 'specified', 'defaultQueue', 'reject']) },
      { policy: nested, parentQueue: parent() },
      { policy: dice.pick([nested, 'applicationName']), parentQueue: dice.pick([parent(), undefined]) },
      { policy: 'custom', customPlacement: target() },
      { policy: 'setDefaultQueue', value: leaf() },
    ]);
    const fallbackResult = dice.pick([undefined, undefined, 'skip', 'placeDefault', 'reject']);
    return { type, matches, ...action, fallbackResult, create: dice.pick([undefined, undefined, true, false]) };
  };

  draft.maybe(0.3, 'queue-mappings-override.enable', [true, true, false]);
  if (dice.chance(old ? 0.03 : 0.5)) {
    draft.maybe(0.97, 'mapping-rule-format', ['json']);
    draft.set('mapping-rule-json', JSON.stringify({ rules: rules(jsonRule) }));
    return;
  }
  draft.maybe(0.9, 'queue-mappings', [rules(legacyRule).join(',')]);
  const byName = `${dice.pick([...JOB_NAMES, '%application'])}:${dice.pick([leaf(), '%application', `${parent()}.%application`])}`;
  if (dice.chance(0.25)) draft.nameMapping = byName;
}
