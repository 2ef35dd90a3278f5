"""Training, saving and using neural seeds."""

import pickle
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import rootnet


class Seeds(unittest.TestCase):
    def test_seeds_keep_the_roots(self) -> None:
        rows = np.random.default_rng(3).random((50, 7))
        seeds = rootnet.pretrained_seeds(6)
        assert_allclose(rootnet.roots(rows, seeds=seeds), rootnet.roots(rows), rtol=2e-15)
        assert_allclose(rootnet.solve(rows[0], seeds=seeds).roots, rootnet.roots(rows[0]), rtol=2e-15)
        with self.assertRaisesRegex(ValueError, "seeds are for degree 6"):
            rootnet.roots(rows[:, 1:], seeds=seeds)

    def test_training_saves_sweeps_and_survives_a_file(self) -> None:
        noise = np.random.default_rng(4).random((2000, 7))
        for rows in (1 + noise, np.asfortranarray(np.arange(1, 8) + 1j * noise)):
            seeds = rootnet.train_seeds(rows, iterations=500)
            self.assertEqual((seeds.degree, seeds.report.training_rows), (6, 1800))
            self.assertLess(seeds.report.neural_sweeps, seeds.report.polygon_sweeps)
            with tempfile.TemporaryDirectory() as folder:
                seeds.save(Path(folder, "seeds.json"))
                for copy in (rootnet.load_seeds(f"{folder}/seeds.json"), pickle.loads(pickle.dumps(seeds))):
                    assert_array_equal(rootnet.solve(rows, seeds=copy).radii, rootnet.solve(rows, seeds=seeds).radii)

    def test_errors_name_the_file(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            with self.assertRaisesRegex(FileNotFoundError, "absent"):
                rootnet.pretrained_seeds(5).save(Path(folder, "absent", "seeds.json"))
            Path(folder, "broken.json").write_text("{}")
            with self.assertRaisesRegex(ValueError, "broken.json"):
                rootnet.load_seeds(Path(folder, "broken.json"))
