//! What the twin works out before any fight, in integers.

use super::duel::{ONE, Sheet, WHOLE};

pub const NORMAL: usize = 0;
pub const CRITICAL: usize = 1;
pub const DASH: usize = 2;

const PIECES: [&str; 4] = ["armour.chest", "armour.legs", "armour.hauberk", "armour.helm"];

/// One side of a duel. A `*_draw` is the highest 32-bit draw that succeeds.
#[derive(Clone, Default)]
pub struct Fighter {
    pub is_character: bool,
    pub attack_ms: i64,
    pub health: i64,
    pub mana: i64,
    pub stamina: i64,
    pub hit_draws: [i64; 3],
    /// A monster's count, faces and bonus.
    pub dice: [i64; 3],
    /// A character's damage as it stands at the hit roll.
    pub damage: [i64; 3],
    pub consecutive: [i64; 4],
    /// Without and with a crush, in thousandths of a percent.
    pub multipliers: [i64; 2],
    pub crush_draw: Option<i64>,
    pub charges: i64,
    pub dash_draw: Option<i64>,
    pub dash_sp: i64,
    pub spell: Option<Spell>,
    pub specialty: [i64; 2],
    pub guard: Guard,
    pub recovery: Recovery,
}

#[derive(Clone, Copy)]
pub struct Spell {
    pub mana: i64,
    pub hit_draw: i64,
    /// Without and with a crush.
    pub damage: [i64; 2],
}

/// What the other side sets against this one's physical blows. Shares are in thousandths of a percent.
#[derive(Clone, Default)]
pub struct Guard {
    pub is_character: bool,
    pub health: i64,
    pub vitality: i64,
    pub absorption: i64,
    pub penetration: i64,
    pub wounded_penetration: i64,
    pub locations: [i64; 4],
    pub pieces: [Piece; 4],
    pub shield: Piece,
    pub block_draw: i64,
    /// The wear of a struck piece, the same behind a block, and the shield's.
    pub wear: [i64; 3],
}

#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub absorption: i64,
    pub reduction: i64,
    /// 0 where nothing is worn.
    pub endurance: i64,
}

#[derive(Clone, Default)]
pub struct Recovery {
    /// For HP, MP and SP.
    pub intervals: [i64; 3],
    pub vit: i64,
    pub hp_exponent: f64,
    pub red_slate: f64,
    pub after_penalty: f64,
    pub stored: f64,
    pub hp_factor: f64,
    pub mp_base: f64,
    pub mp_span: f64,
    pub mp_exponent: f64,
    pub mp_factor: f64,
    pub sp_dice: [i64; 3],
    pub sp_percent: i64,
    pub sp_level_bonus: i64,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub me: Sheet<'a>,
    pub them: Sheet<'a>,
    pub rules: Sheet<'a>,
}

impl Pair<'_> {
    pub fn fighter(self) -> Fighter {
        let Self { me, rules, .. } = self;
        let common =
            Fighter { attack_ms: me.whole("attack_ms"), guard: self.guard(), ..Fighter::default() };
        if !me.is_character() {
            let hit_draw = self.draw("hit.scale", me.whole("hit_ratio").max(1), self.defence());
            let (health, dice) = (me.whole("health"), self.dice());
            return Fighter { health, hit_draws: [hit_draw; 3], dice, ..common };
        }
        let level = me.whole("level");
        let times = |constant, stat| rules.thousandths(constant) * me.whole(stat) / ONE;
        let over = |stat, constant| me.thousandths(stat) / rules.thousandths(constant);
        let health = times("hp.per_level", "level")
            + times("hp.per_vit", "vit")
            + over("str", "hp.str_divisor");
        let combo = if me.has("short_sword") {
            "talents.short_sword.consecutive".into()
        } else {
            self.of_skill("consecutive")
        };
        let extra = me.whole("equipment.consecutive_damage");
        let multiplier = WHOLE + me.thousandths("map_bonus") + self.talent("hammer.damage_percent");
        let crush_fraction = rules.thousandths("crush.fraction")
            + self.talent("long_sword.crush_fraction")
            + self.talent("axe.crush_fraction");
        let crush_chance = me.whole("luck") * rules.thousandths("crush.per_luck")
            + self.talents("crush_chance", &["short_sword", "long_sword", "axe", "earth"]);
        let dash_chance = me.thousandths("dash_chance") * 100;
        Fighter {
            is_character: true,
            health: me.optional("health").unwrap_or(health),
            mana: times("mp.per_level", "level")
                + times("mp.per_mag", "mag")
                + over("int", "mp.int_divisor"),
            stamina: times("sp.per_level", "level") + times("sp.per_str", "str"),
            hit_draws: [NORMAL, CRITICAL, DASH]
                .map(|style| self.draw("hit.scale", self.hit_ratio(style), self.defence())),
            damage: [NORMAL, CRITICAL, DASH].map(|style| self.damage(style)),
            consecutive: [0, 1, 2, 3]
                .map(|run| rules.item(&combo, run) + if run > 0 { extra } else { 0 }),
            multipliers: [multiplier, multiplier + crush_fraction * 100],
            crush_draw: (crush_chance > 0).then(|| share_draw(crush_chance)),
            charges: me
                .optional("criticals")
                .unwrap_or(level / rules.whole("critical.levels_per_charge")),
            dash_draw: (dash_chance > 0 && self.skill() != "bow").then(|| share_draw(dash_chance)),
            dash_sp: rules.whole("dash.sp"),
            spell: me.find("spell").map(|_| Spell {
                mana: me.whole("spell.mana"),
                hit_draw: self.draw("magic.scale", self.magic_hit_ratio(), self.resistance()),
                damage: [false, true].map(|crush| self.spell_damage(crush)),
            }),
            specialty: [me.whole("specialty.damage"), me.thousandths("specialty.damage_percent")],
            recovery: self.recovery(),
            ..common
        }
    }

    fn dice(self) -> [i64; 3] {
        let extra = self.me.whole("damage_bonus");
        let Some(text) = self.me.word("damage") else {
            return [0, 0, self.me.whole("damage") + extra];
        };
        let (count, rest) = text.split_once('d').unwrap();
        let (faces, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        [count.parse().unwrap(), faces.parse().unwrap(), bonus.parse().unwrap_or(0) + extra]
    }

    fn skill(&self) -> &str {
        self.me.word("weapon.skill").unwrap_or("hand")
    }

    fn of_skill(self, figure: &str) -> String {
        format!("skills.{}.{figure}", self.skill())
    }

    /// `hammer.penetration` in thousandths, or 0 without the talent.
    pub(super) fn talent(self, effect: &str) -> i64 {
        let (talent, _) = effect.split_once('.').unwrap();
        if self.me.has(talent) { self.rules.thousandths(&format!("talents.{effect}")) } else { 0 }
    }

    pub(super) fn talents(self, effect: &str, talents: &[&str]) -> i64 {
        talents.iter().map(|talent| self.talent(&format!("{talent}.{effect}"))).sum()
    }

    pub(super) fn reversed(self) -> Self {
        Self { me: self.them, them: self.me, ..self }
    }

    fn draw(self, scale: &str, hit_ratio: i64, against: i64) -> i64 {
        let threshold = self.rules.thousandths(scale) * hit_ratio / (against * ONE);
        42_949_672 * threshold.max(self.rules.whole("hit.min")).min(self.rules.whole("hit.max"))
    }

    fn hit_ratio(self, style: usize) -> i64 {
        let Self { me, them, rules } = self;
        let skill = rules.whole("hit.skill_base")
            + rules.whole("hit.skill_span") * me.whole("weapon_mastery") / 100;
        let mut ratio = skill + me.whole("equipment.hit_ratio") + me.whole("hero_set.hit_ratio");
        if style == CRITICAL {
            ratio =
                (ratio * 200 + rules.whole(&self.of_skill("critical_hit")) * (100 + skill)) / 200;
            ratio += me.whole("manufacturing.critical_hit_ratio");
        } else if style == DASH {
            ratio += rules.whole(&self.of_skill("dash_hit"));
        }
        let dex = me.whole("dex") - rules.whole("hit.dex_above");
        if dex > 0 {
            ratio = (ratio * ONE + dex * rules.thousandths("hit.per_dex") + ONE / 2) / ONE;
        }
        let mut factor = WHOLE + self.talents("hit_percent", &["long_sword", "fencing", "archery"]);
        if !them.is_character() {
            ratio += me.whole("specialty.hit_ratio");
            factor += me.thousandths("specialty.hit_percent");
        }
        ((ratio + self.talent("xelima.hit_ratio") / ONE) * factor / WHOLE).max(1)
    }

    fn defence(self) -> i64 {
        let them = self.them;
        if !them.is_character() {
            return them.whole("defence").max(1);
        }
        let worn = PIECES.iter().chain(&["shield", "equipment"]);
        let mut ratio = self.rules.whole("hit.defence_per_dex") * them.whole("dex")
            + worn.map(|item| them.whole(&format!("{item}.defence"))).sum::<i64>();
        for penalty in ["short_sword.defence_penalty", "fencing.defence_penalty"] {
            ratio = ratio * (WHOLE - self.reversed().talent(penalty)) / WHOLE;
        }
        ratio.max(1)
    }

    fn damage(self, style: usize) -> i64 {
        let Self { me, them, rules } = self;
        let (strength, skill) = (me.whole("str"), self.skill());
        let mut fraction = [1_i128; 2];
        let mut times = |numerator: i64, denominator: i64| {
            fraction = [fraction[0] * i128::from(numerator), fraction[1] * i128::from(denominator)];
        };
        if skill == "hand" {
            times(
                rules.whole("damage.hand_base") + strength / rules.whole("damage.hand_str_divisor"),
                1,
            );
        } else {
            let mut weapon = me.thousandths("weapon.damage");
            if skill == "bow" && me.has("archery") {
                weapon += strength / rules.whole("talents.archery.str_divisor") * ONE;
            }
            times(weapon * (ONE + rules.thousandths("damage.per_str") * strength), ONE * ONE);
            let talent = if skill == "bow" { "archery" } else { skill };
            times(WHOLE + self.talent(&format!("{talent}.weapon_damage")), WHOLE);
        }
        if style == CRITICAL {
            let [levels, mastery] =
                ["critical.level_divisor", "critical.mastery_divisor"].map(|it| rules.whole(it));
            times(rules.thousandths(&self.of_skill("critical_damage")), ONE);
            times(
                rules.thousandths("critical.base") * levels + me.thousandths("level"),
                ONE * levels,
            );
            times(
                rules.whole("critical.mastery_base") * mastery + me.whole("weapon_mastery"),
                200 * mastery,
            );
        } else if style == DASH {
            times(rules.thousandths(&self.of_skill("dash_damage")), ONE);
        }
        let mut damage = (fraction[0] / fraction[1]) as i64 + me.whole("hero_set.damage");
        if let Some(rage @ ("minor" | "full")) = me.word("berserk").filter(|_| style != CRITICAL) {
            damage = damage * rules.thousandths(&format!("berserk.{rage}")) / ONE;
        }
        damage += me.whole("equipment.damage") + me.whole("weapon.upgrade");
        if them.is_character() {
            damage = (damage - them.whole("vit") / rules.whole("damage.vit_divisor")).max(1);
        }
        damage + me.whole("weapon_effect.damage") + me.whole("reputation.damage")
    }

    fn guard(self) -> Guard {
        let Self { me, them, rules } = self;
        let piece = |item: &str, bonus: i64, per_upgrade: &str| match them.find(item) {
            None => Piece::default(),
            Some(_) => Piece {
                absorption: (them.thousandths(&format!("{item}.absorption")) + bonus)
                    .min(rules.thousandths("armour.cap")),
                reduction: them.whole(&format!("{item}.upgrade")) * rules.whole(per_upgrade),
                endurance: them.optional(&format!("{item}.endurance")).unwrap_or(i64::MAX),
            },
        };
        let mut mastery = them.whole("shield_mastery");
        if them.has("fencing") {
            mastery = mastery * rules.thousandths("talents.fencing.shield_mastery") / ONE;
        }
        let block = rules.thousandths("shield.block_base")
            + rules.thousandths("shield.block_per_mastery") * mastery;
        let wear = rules.whole("wear.per_hit");
        let blocked = |share| (wear * rules.thousandths(share) + ONE - 1) / ONE;
        Guard {
            is_character: them.is_character(),
            health: them.whole("health"),
            vitality: them.whole("vit") / rules.whole("damage.vit_divisor"),
            absorption: them.thousandths("physical_absorption"),
            penetration: if me.has("hammer") { self.talent("hammer.penetration") } else { ONE },
            wounded_penetration: if self.skill() == "hammer" {
                self.talent("hammer.wounded_penetration")
            } else {
                0
            },
            locations: PIECES.map(|piece| rules.whole(&format!("{piece}_to"))),
            pieces: PIECES.map(|item| {
                piece(item, self.reversed().talent("tank.absorption"), "armour.per_upgrade")
            }),
            shield: piece("shield", 0, "shield.per_upgrade"),
            block_draw: share_draw(block * 100),
            wear: [wear, blocked("wear.blocked_armour"), blocked("wear.blocked_shield")],
        }
    }

    fn recovery(self) -> Recovery {
        let Self { me, rules, .. } = self;
        let factor = |percent: i64| (WHOLE + percent) as f64 / WHOLE as f64;
        let level = me.whole("level");
        Recovery {
            intervals: ["hp", "mp", "sp"].map(|pool| rules.whole(&format!("{pool}.interval_ms"))),
            vit: me.whole("vit"),
            hp_exponent: rules.real("hp.exponent"),
            red_slate: me.real("recovery.red_slate"),
            after_penalty: factor(-me.thousandths("recovery.hp_max_penalty")),
            stored: me.real("recovery.stored"),
            hp_factor: factor(
                me.thousandths("equipment.hp_recovery") + self.talent("tank.hp_recovery"),
            ) * factor(-self.talent("xelima.recovery_penalty")),
            mp_base: me.real("mag") / rules.real("mp.base_divisor"),
            mp_span: me.real("mag") / rules.real("mp.span_divisor"),
            mp_exponent: rules.real("mp.exponent"),
            mp_factor: factor(me.thousandths("equipment.mp_recovery")),
            sp_dice: [
                rules.whole("sp.dice"),
                me.whole("vit") / rules.whole("sp.vit_divisor"),
                rules.whole("sp.base"),
            ],
            sp_percent: me.thousandths("equipment.sp_recovery"),
            sp_level_bonus: if level <= rules.whole("sp.low_level") {
                rules.whole("sp.low_level_bonus")
            } else if level <= rules.whole("sp.middle_level") {
                rules.whole("sp.middle_level_bonus")
            } else {
                0
            },
        }
    }
}

fn share_draw(percent: i64) -> i64 {
    i64::from(u32::MAX) * percent.min(WHOLE) / WHOLE
}
