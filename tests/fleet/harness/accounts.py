"""Texts for accounts.cfg."""

import random

QOS_LIMITS = [
    "MaxJobsPU=3", "MaxJobsPA=0", "MaxSubmitJobsPU=9", "MaxJobsAccruePU=2", "GrpWall=90000", "Priority=7",
    "MaxTRESPerUser=cpu=4,mem=1.50G", "MaxTRESPerAccount=node=2", "MaxTRESRunMinsPerUser=cpu=900",
    "MinTRESPerJob=cpu=1", "UsageFactor=0.25", "UsageThreshold=0.5", "GraceTime=70", "LimitFactor=2",
    "PreemptExemptTime=90", "PreemptMode='requeue'", "Flags='DenyOnLimit,NoDecay'", "Flags='NoReserve'",
    "MaxWallDurationPerJob=1563", "GrpTRES=cpu=8", "GrpTRES=mem=1000,node=1",
]
LIMITS = [
    "MaxJobs=0", "MaxJobs=5", "GrpJobs=8", "GrpSubmitJobs=20", "MaxSubmitJobs=7", "Fairshare=40",
    "Fairshare=0", "Fairshare=parent", "Priority=0", "Priority=3", "GrpTRES=cpu=64",
    "GrpTRES=mem=2G,node=3", "GrpWall=600", "GrpTRESMins=cpu=90000", "GrpTRESRunMins=cpu=3000",
    "MaxTRESPerJob=node=1", "MaxTRESPerNode=cpu=2", "MaxTRESMinsPerJob=cpu=500",
    "MaxWallDurationPerJob=120", "MaxJobsAccrue=2", "MinPrioThresh=5",
]
TEXTS = ["plain", "a|b: c=d, e", "$(touch x); * ü", "where set"]


def accounts_file(qos_lines: str, lines: str) -> str:
    """What every database has, and further lines under root."""
    return (f"QOS - 'normal'\n{qos_lines}Cluster - 'lab':QOS='normal'\nParent - 'root'\n"
            f"User - 'root':DefaultAccount='root':AdminLevel='Administrator'\n{lines}")


def random_accounts(seed: str) -> str:
    """A few names in ever other places. Every association may use its default QOS."""
    rng = random.Random(seed)

    def some(names):
        return rng.sample(list(names), rng.randint(1, len(names)))

    def fields(choices):
        by_key = {text.split("=")[0]: text for text in rng.sample(choices, 3)}
        return "".join(":" + text for text in by_key.values())

    def association(allowed, default):
        """Its fields, and the QOS that it may use and its default."""
        text, kind = fields(LIMITS) if rng.random() < 0.7 else "", rng.choice(["inherit", "list", "edit"])
        if kind == "list":
            allowed = set(some(qos))
            text += f":QOS='{','.join(sorted(allowed))}'"
        elif kind == "edit":
            plus, minus = rng.sample(qos, 2)
            allowed = (allowed | {plus}) - {minus}
            text += f":QOS='+{plus},-{minus}'"
        if (default and default not in allowed) or rng.random() < 0.3:
            default = rng.choice(sorted(allowed))
            text += f":DefaultQOS='{default}'"
        return text, (allowed, default)

    qos, qos_lines = ["normal"], ""
    for name in some(["short", "long", "gold"]):
        victims = f":Preempt='{','.join(some(qos))}'" if rng.random() < 0.5 else ""
        qos_lines += f"QOS - '{name}':Description='{rng.choice(TEXTS)}'{fields(QOS_LIMITS)}{victims}\n"
        qos.append(name)
    accounts, lines = {"root": ({"normal"}, None)}, ""
    for name in some(["science", "physics", "chem", "arts"]):
        parent = rng.choice(list(accounts))
        text, accounts[name] = association(*accounts[parent])
        lines += (f"Parent - '{parent}'\nAccount - '{name}':Description='{rng.choice(TEXTS)}'"
                  f":Organization='{rng.choice(TEXTS)}'{text}\n")
    for user in some(["ann", "bob", "cy", "dee"]):
        own = some(accounts)[:2]
        facts = f":DefaultAccount='{own[-1]}'" + rng.choice(
            ["", "", ":AdminLevel='Operator'", f":Coordinator='{list(accounts)[-1]}'",
             ":DefaultWCKey='k':WCKeys='j,k'"])
        for account in own:
            for partition in rng.choice([[""], [""], [":Partition='main'"], ["", ":Partition='main'"]]):
                text, _ = association(*accounts[account])
                lines += f"Parent - '{account}'\nUser - '{user}'{partition}{facts}{text}\n"
    return accounts_file(qos_lines, lines)
