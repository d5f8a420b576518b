from types import SimpleNamespace


@twin(training)
def groups(advantages):
    return [advantages(rewards) for rewards in ([1, 0, 0], [0.1 + 0.2, 0.3], [-2, 5, 0.5])]


@twin(training)
def one_step(grpo):
    """The policy is scripted, so that this needs no PyTorch: a reply's log-probability is minus its length."""
    losses = []
    policy = SimpleNamespace(model=pocket, learn=losses.append)
    policy.log_probabilities = lambda examples: [-len(prompt + reply) for prompt, reply in examples]
    reward = grpo(policy, winnable, game24.cot_prompt, correct, random.Random(0), size=6)
    [loss] = losses
    return reward, loss


@twin(training)
def passes(pass_at):
    return [pass_at(k, dict(list(before.items())[:10]), correct) for k in (1, 5, 16)]
