<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="fightlab check" tests="24" skipped="0" failures="0" errors="0">
    <testsuite name="scenarios/grinweld/reference.toml" tests="24" skipped="0" errors="0" failures="0">
        <testcase name="target the exact answers: knight vs ogre: win_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="target the exact answers: knight vs ogre: rounds_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: win_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: loss_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: timeout_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttk_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttk_p05" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttk_p50" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttk_p95" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttd_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: rounds_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: rounds_per_kill" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: ttk_seconds_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: health_left_mean" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: hero_damage_per_round" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: foe_damage_per_round" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: hero_hit_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: foe_hit_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: hero_crit_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: foe_crit_rate" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: xp_per_hour" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: gold_per_hour" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: mastery_gains_per_hour" classname="scenarios/grinweld/reference.toml"/>
        <testcase name="baseline: knight vs ogre: doublehit_gains_per_hour" classname="scenarios/grinweld/reference.toml"/>
        <system-out>fights was 1000000 and is 20
</system-out>
    </testsuite>
</testsuites>
