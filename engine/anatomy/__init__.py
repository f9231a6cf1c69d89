"""What Gaussians, naive Bayes and Parzen windows are made of, as numbers and curves to draw."""
