"""The network of AND and OR fuzzy neurons of Carvalho et al. (2008), trained by backpropagation."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.kwan_cai.fitting import fit
from fuzzcli.learn.methods.kwan_cai.options import KwanCaiOptions
from fuzzcli.learn.methods.kwan_cai.refitting import refit

METHOD = Method(("classification",), KwanCaiOptions, fit, refit)
