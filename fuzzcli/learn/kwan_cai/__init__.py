"""The network of AND and OR fuzzy neurons of Carvalho et al. (2008), trained by backpropagation."""

from fuzzcli.learn.kwan_cai.fitting import fit, refit
from fuzzcli.learn.kwan_cai.options import KwanCaiOptions
from fuzzcli.learn.method import Method

METHOD = Method(("classification",), KwanCaiOptions, fit, refit)
