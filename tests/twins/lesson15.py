@twin(word_order)
def values(log_probabilities, next_words, text_of, likelihood, look_ahead):
    yield log_probabilities(recording, OPENING, orders)
    root = word_order.start(sentence)
    whole = word_order.follow(word_order.start(sentence), sentence.split())
    nodes = [*next_words([root]), whole]
    yield [text_of(node.state) for node in nodes]
    yield likelihood(recording, nodes)
    yield look_ahead(recording, nodes)


@twin(word_order)
def beams_of(tot, look_ahead):
    for puzzle in sentences[::20]:
        for breadth in (1, 5):
            yield tot(recording, word_order.start(puzzle), breadth, look_ahead)
